# skaffold dev
# skaffold run --profile production[,gpu] --default-repo REGISTRY
apiVersion: skaffold/v4beta13
kind: Config
metadata:
  name: pagesight
build:
  local:
    useBuildkit: true
  artifacts:
    - {image: pagesight-gateway, docker: {dockerfile: docker/Dockerfile, buildArgs: {SERVICE: gateway}}}
    - {image: pagesight-tree, docker: {dockerfile: docker/Dockerfile, buildArgs: {SERVICE: tree}}}
    - {image: pagesight-layout, docker: {dockerfile: docker/Dockerfile, buildArgs: {SERVICE: layout}}}
    - {image: pagesight-saliency, docker: {dockerfile: docker/Dockerfile, buildArgs: {SERVICE: saliency}}}
    - {image: pagesight-gaze, docker: {dockerfile: docker/Dockerfile, buildArgs: {SERVICE: gaze}}}
deploy:
  helm:
    releases:
      - name: pagesight
        chartPath: charts/pagesight
        wait: true
        valuesFiles: [charts/pagesight/values.yaml]
        setValueTemplates:
          image.references.gateway: "{{.IMAGE_FULLY_QUALIFIED_pagesight_gateway}}"
          image.references.tree: "{{.IMAGE_FULLY_QUALIFIED_pagesight_tree}}"
          image.references.layout: "{{.IMAGE_FULLY_QUALIFIED_pagesight_layout}}"
          image.references.saliency: "{{.IMAGE_FULLY_QUALIFIED_pagesight_saliency}}"
          image.references.gaze: "{{.IMAGE_FULLY_QUALIFIED_pagesight_gaze}}"
profiles:
  - name: dev
    activation:
      - command: dev
    patches:
      - {op: add, path: /deploy/helm/releases/0/valuesFiles/-, value: charts/pagesight/values-dev.yaml}
    portForward:
      - {resourceType: service, resourceName: pagesight-gateway, port: 80, localPort: 8000}
  - name: production
    patches:
      - {op: add, path: /deploy/helm/releases/0/valuesFiles/-, value: charts/pagesight/values-production.yaml}
  - name: gpu
    patches:
      - {op: add, path: /deploy/helm/releases/0/valuesFiles/-, value: charts/pagesight/values-gpu.yaml}
      - op: replace
        path: /build/artifacts/3
        value: {image: pagesight-saliency-cuda, docker: {dockerfile: docker/Dockerfile, buildArgs: {SERVICE: saliency, REQUIREMENTS: cuda}}}
      - op: move
        from: /deploy/helm/releases/0/setValueTemplates/image.references.saliency
        path: /deploy/helm/releases/0/setValueTemplates/image.references.saliency-cuda
      - op: replace
        path: /deploy/helm/releases/0/setValueTemplates/image.references.saliency-cuda
        value: "{{.IMAGE_FULLY_QUALIFIED_pagesight_saliency_cuda}}"
      - op: replace
        path: /build/artifacts/4
        value: {image: pagesight-gaze-cuda, docker: {dockerfile: docker/Dockerfile, buildArgs: {SERVICE: gaze, REQUIREMENTS: cuda}}}
      - op: move
        from: /deploy/helm/releases/0/setValueTemplates/image.references.gaze
        path: /deploy/helm/releases/0/setValueTemplates/image.references.gaze-cuda
      - op: replace
        path: /deploy/helm/releases/0/setValueTemplates/image.references.gaze-cuda
        value: "{{.IMAGE_FULLY_QUALIFIED_pagesight_gaze_cuda}}"
