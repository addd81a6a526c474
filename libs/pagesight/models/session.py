"""One small wrapper around ONNX Runtime, with explicit threads and no silent fall back to the CPU."""

from dataclasses import dataclass
from typing import Literal

import onnxruntime

from pagesight.arrays import Array
from pagesight.errors import BadModel

PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


@dataclass(frozen=True)
class Runtime:
    threads: int = 1
    device: Literal["cpu", "cuda"] = "cpu"


class Session:
    def __init__(self, graph: bytes, runtime: Runtime | None = None) -> None:
        runtime = runtime or Runtime()
        provider = PROVIDERS[runtime.device]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = runtime.threads
        options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph, options, providers=[provider])
        if provider not in self._session.get_providers():
            raise BadModel("CUDA was asked for, but ONNX Runtime finds no usable GPU.", code="no_gpu")

    def run(self, **inputs: Array) -> list[Array]:
        """The graph's outputs, in order."""
        return list(self._session.run(None, inputs))
