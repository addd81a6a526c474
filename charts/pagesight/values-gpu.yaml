# The saliency and gaze services on GPU nodes, with their CUDA images. It needs NVIDIA's device plugin.
services:
  saliency: &gpu
    gpu: true
    resources:
      limits: {nvidia.com/gpu: 1, memory: 4Gi}
    tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
  gaze: *gpu
