apiVersion: apps/v1
kind: Deployment
metadata:
  name: steadfetch-worker
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: steadfetch, app.kubernetes.io/component: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: steadfetch, app.kubernetes.io/component: worker }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9464" }
    spec:
      # A worker drains for up to 25 s, and then hands back the rest.
      terminationGracePeriodSeconds: 40
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        # For `render: true`, this profile keeps Chromium's sandbox from starting; see "The sandbox" in docs/browser.md.
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: worker
          image: steadfetch
          args: [worker, --port, "9464"]
          envFrom:
            - secretRef: { name: steadfetch }
          ports:
            - { name: http, containerPort: 9464 }
          startupProbe:
            tcpSocket: { port: http }
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          # /healthz fails while Redis or Postgres is down, which a restart would not mend.
          livenessProbe:
            tcpSocket: { port: http }
            failureThreshold: 6
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
