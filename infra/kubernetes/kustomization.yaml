# Needs a Secret named steadfetch, with REDIS_URL, DATABASE_URL and STEADFETCH_TOKEN: see docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: steadfetch
resources:
  - worker.yaml
  - dashboard.yaml
  # Needs KEDA, and a Prometheus that scrapes the workers or the dashboard.
  - scaling.yaml
images:
  - name: steadfetch
    newName: registry.example/steadfetch
    newTag: 0.3.0
