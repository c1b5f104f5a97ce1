apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: steadfetch-worker
spec:
  scaleTargetRef: { name: steadfetch-worker }
  # One always runs, to take the intake queue's jobs, send deliveries and end waits.
  minReplicaCount: 1
  # Each takes up to 6 connections to Postgres.
  maxReplicaCount: 10
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown: { stabilizationWindowSeconds: 300 }
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring.svc:9090
        # The dashboard and every worker report the whole fleet's figure.
        query: max(steadfetch_ready_urls)
        # Otherwise KEDA reads a missing metric as zero, and shrinks a busy fleet when Prometheus loses its targets.
        ignoreNullValues: "false"
        # For each replica: a quarter of the 2,048 URLs that a worker can have in hand.
        threshold: "512"
