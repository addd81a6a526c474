"""One small wrapper around ONNX Runtime, with explicit threads and no silent fall back to the CPU."""

from dataclasses import dataclass
from typing import Literal

from pagesight.arrays import Array
from pagesight.errors import BadModel

PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
# TF32 would round to 10 bits, and timing the convolutions would let each replica pick its own arithmetic.
CUDA_OPTIONS = {"use_tf32": "0", "cudnn_conv_algo_search": "HEURISTIC"}


@dataclass(frozen=True)
class Runtime:
    threads: int = 1
    device: Literal["cpu", "cuda"] = "cpu"


class Session:
    def __init__(self, graph: bytes, runtime: Runtime | None = None) -> None:
        import onnxruntime  # Here, so that reading a model's folder does not need it.

        runtime = runtime or Runtime()
        provider = PROVIDERS[runtime.device]
        if runtime.device == "cuda":
            if provider not in onnxruntime.get_available_providers():
                raise _no_gpu("this build of ONNX Runtime has no CUDA support")
            onnxruntime.preload_dlls()  # CUDA and cuDNN come as Python packages, outside the loader's path.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = runtime.threads
        options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # With inputs of varying size it doubles the memory kept, and is no faster.
        options.add_session_config_entry("session.force_spinning_stop", "1")  # Threads spin only during a run.
        chosen = (provider, CUDA_OPTIONS if runtime.device == "cuda" else {})
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers=[chosen], enable_fallback=False)
        except Exception as error:  # ONNX Runtime's errors have no narrower base class.
            if runtime.device == "cuda":
                raise _no_gpu(f"the model did not load on a GPU: {error}") from error
            raise BadModel(f"ONNX Runtime cannot load the model: {error}") from error
        if provider not in self._session.get_providers():
            raise _no_gpu("ONNX Runtime finds no usable GPU")

    def run(self, **inputs: Array) -> list[Array]:
        """The graph's outputs, in order."""
        return list(self._session.run(None, inputs))


def _no_gpu(reason: str) -> BadModel:
    return BadModel(
        f"CUDA was asked for, but {reason}.",
        code="no_gpu",
        fix="Run the CUDA image on a machine with an NVIDIA GPU, or set PAGESIGHT_DEVICE=cpu.",
    )
