"""From a trained module to ONNX bytes that are checked to agree with it."""

import copy
import io
import warnings
from collections.abc import Mapping, Sequence

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from pagesight.errors import BadModel
from pagesight.models import Session

OPSET = 17
TOLERANCE = 1e-3  # of an output's largest magnitude
HALF_TOLERANCE = 2e-2  # weights stored in 16 bits keep three digits
SMALLEST_HALVED = 256  # smaller tensors are mostly constants and statistics, whose precision matters


def to_onnx(
    module: torch.nn.Module,
    examples: Sequence[Mapping[str, torch.Tensor]],
    outputs: Sequence[str],
    dynamic_axes: Mapping[str, Mapping[int, str]] | None = None,
    half: bool = False,
    keep_names: bool = False,
) -> bytes:
    """Trace on the first example and check on all of them; give several sizes where axes are dynamic.

    An example maps input names to tensors, in the order of `forward`'s arguments.
    With `half`, weights are stored in 16 bits and widened when the model loads.
    With `keep_names`, they are stored unfused under the module's own names, for `load_weights`.
    """
    module = copy.deepcopy(module).cpu().float().eval()
    examples = [{name: tensor.cpu() for name, tensor in example.items()} for example in examples]
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module,
            tuple(examples[0].values()),
            file,  # type: ignore[arg-type]
            input_names=list(examples[0]),
            output_names=list(outputs),
            dynamic_axes=dynamic_axes,
            opset_version=OPSET,
            dynamo=False,
            do_constant_folding=not keep_names,
        )
    graph = _halve(file.getvalue()) if half else file.getvalue()
    session = Session(graph)
    for example in examples:
        _check(module, session, example, outputs, HALF_TOLERANCE if half else TOLERANCE)
    return graph


def load_weights(module: torch.nn.Module, *graphs: bytes) -> None:
    """Put the weights of graphs exported with `keep_names` back into `module`, to train it further."""
    weights: dict[str, torch.Tensor] = {}
    for graph in (onnx.load_from_string(data).graph for data in graphs):
        weights |= {t.name.removesuffix(".half"): torch.tensor(numpy_helper.to_array(t)) for t in graph.initializer}
        copies = [node for node in graph.node if node.op_type == "Identity" and node.input[0] in weights]
        weights |= {node.output[0]: weights[node.input[0]] for node in copies}  # equal tensors are stored once
    try:
        missing = module.load_state_dict(weights, strict=False).missing_keys
    except RuntimeError as error:
        raise BadModel(f"The model's weights have other shapes than this version's network: {error}") from error
    if missing:
        raise BadModel(f"The model lacks weights that this version's network needs, such as {missing[0]}.")


def _halve(graph: bytes) -> bytes:
    model = onnx.load_from_string(graph)
    for tensor in model.graph.initializer:
        is_weight = len(tensor.dims) > 1 and np.prod(tensor.dims) >= SMALLEST_HALVED
        if tensor.data_type == onnx.TensorProto.FLOAT and is_weight:
            name, stored = tensor.name, f"{tensor.name}.half"
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), stored))
            model.graph.node.insert(0, helper.make_node("Cast", [stored], [name], to=onnx.TensorProto.FLOAT))
    return bytes(model.SerializeToString())


def _check(
    module: torch.nn.Module,
    session: Session,
    example: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    tolerance: float,
) -> None:
    with torch.no_grad():
        result = module(*example.values())
    expected = [result] if isinstance(result, torch.Tensor) else result
    actual = session.run(**{name: tensor.numpy() for name, tensor in example.items()})
    for name, ours, theirs in zip(outputs, expected, actual, strict=True):
        truth = ours.double().numpy()
        if truth.shape != theirs.shape or not np.abs(truth - theirs).max() <= tolerance * max(
            np.abs(truth).max(), 1e-9
        ):
            raise BadModel(f"The ONNX export's {name!r} does not agree with the trained model.")
