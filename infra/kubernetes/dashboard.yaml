apiVersion: apps/v1
kind: Deployment
metadata:
  name: steadfetch-dashboard
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: steadfetch, app.kubernetes.io/component: dashboard }
  template:
    metadata:
      labels: { app.kubernetes.io/name: steadfetch, app.kubernetes.io/component: dashboard }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: dashboard
          image: steadfetch
          args: [dashboard, --host, 0.0.0.0, --port, "7700"]
          envFrom:
            - secretRef: { name: steadfetch }
          ports:
            - { name: http, containerPort: 7700 }
          startupProbe:
            tcpSocket: { port: http }
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: steadfetch-dashboard
spec:
  selector: { app.kubernetes.io/name: steadfetch, app.kubernetes.io/component: dashboard }
  ports:
    - { name: http, port: 7700, targetPort: http }
