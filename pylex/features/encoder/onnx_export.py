"""Turn the weights of a BERT or RoBERTa model into ONNX graphs of 8-bit matrix products.

Activations are scaled token by token. One scale for a whole input, as in ordinary dynamic
quantisation, lets a few tokens' huge values flatten all the others.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from safetensors import safe_open

_FUSED = {"Gelu", "MatMulIntegerToFloat", "MultiHeadAttention"}
_ALIASES = {
    r"^(bert|roberta)\.": "",
    r"^(cls\.predictions(\.transform)?|lm_head)\.": "head.",
    r"layer_norm": "LayerNorm",
    r"gamma$": "weight",
    r"beta$": "bias",
}
# GELU never falls below -0.17, so its outputs can have most of a byte's range.
_GELU_ZERO = 38
# x86 processors without VNNI add two products in 16 bits, which larger weights would overflow.
_STEPS = 64


class Checkpoint:
    """A safetensors file, read one tensor at a time under names that all models share."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.names = {}
        file: Any = safe_open(path, "np")
        for stored in file.offset_keys():
            name = stored
            for pattern, alias in _ALIASES.items():
                name = re.sub(pattern, alias, name)
            self.names[name] = stored

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        # Reopening keeps the pages that were read from adding up in memory.
        with safe_open(self.path, "np") as file:
            return np.asarray(file.get_tensor(self.names[name]), np.float32)


def convert(weights: Path, config: Mapping[str, Any], folder: Path) -> None:
    """Write the embeddings, a graph for each layer and, if there is one, the masked-word head."""
    tensors = Checkpoint(weights)
    words = tensors["embeddings.word_embeddings.weight"].astype(np.float16)
    np.save(folder / "words", words)
    # RoBERTa counts positions from just past its padding token.
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    positions = tensors["embeddings.position_embeddings.weight"][first:]
    np.save(folder / "positions", positions + tensors["embeddings.token_type_embeddings.weight"][0])
    for number in range(config["num_hidden_layers"]):
        graph = _Graph(tensors, config)
        states = graph.norm("x", "embeddings") if number == 0 else "x"
        graph.save(graph.layer(states, f"encoder.layer.{number}"), folder / f"{number}.onnx")
    if "head.bias" in tensors.names:
        graph = _Graph(tensors, config)
        states = graph.norm(graph.op("Gelu", graph.dense("x", "head.dense")), "head")
        logits = graph.product(states, words, tensors["head.bias"])
        graph.save(graph.op("LogSoftmax", logits), folder / "head.onnx")


class _Graph:
    """A graph under construction, from the input `x` of shape (1, tokens, width).

    A layer's graph also takes `rows`, the tokens whose outputs are wanted.
    """

    def __init__(self, tensors: Checkpoint, config: Mapping[str, Any]) -> None:
        self.tensors, self.config = tensors, config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        shape: list[int | str] = [1, "tokens", config["hidden_size"]]
        self.inputs = [helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, shape)]

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self.constant(given) for given in inputs]
        output, domain = f"n{len(self.nodes)}", "com.microsoft" if kind in _FUSED else ""
        self.nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def layer(self, x: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        self.nodes.append(helper.make_node("Split", [self.dense(x, *parts)], "qkv", axis=2))
        self.inputs.append(helper.make_tensor_value_info("rows", onnx.TensorProto.INT64, ["rows"]))
        x, queries = (self.op("Gather", each, "rows", axis=1) for each in (x, "q"))
        heads = self.config["num_attention_heads"]
        mixed = self.op("MultiHeadAttention", queries, "k", "v", num_heads=heads)
        attention = f"{name}.attention.output"
        x = self.norm(self.op("Add", self.dense(mixed, f"{attention}.dense"), x), attention)
        inner = self.op("Gelu", self.dense(x, f"{name}.intermediate.dense"))
        outer = self.dense(inner, f"{name}.output.dense", zero=_GELU_ZERO)
        return self.norm(self.op("Add", outer, x), f"{name}.output")

    def norm(self, x: str, name: str) -> str:
        gain, bias = (self.tensors[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, gain, bias, epsilon=self.config["layer_norm_eps"])

    def dense(self, x: str, *names: str, zero: int = 128) -> str:
        weight, bias = (
            np.concatenate([self.tensors[f"{name}.{part}"] for name in names])
            for part in ("weight", "bias")
        )
        return self.product(x, weight, bias, zero=zero)

    def product(self, x: str, weight: NDArray[Any], bias: NDArray[Any], *, zero: int = 128) -> str:
        """Return `x @ weight.T + bias`, with each token's values as bytes around `zero`."""
        scales = np.maximum(weight.max(1), -weight.min(1)).astype(np.float32) / _STEPS + 1e-12
        codes = np.empty(weight.shape, np.int8)
        for row, scale in enumerate(scales):
            codes[row] = np.rint(weight[row] / scale)
        peak = self.op("ReduceMax", self.op("Abs", x), axes=[-1])
        step = self.op("Mul", peak, np.float32(1 / (255 - zero)))
        zeros = self.op("Expand", np.uint8(zero), self.op("Shape", x, start=1, end=2))
        bytes_ = self.op("QuantizeLinear", x, self.op("Reshape", step, [-1]), zeros, axis=1)
        sums = self.op(
            "MatMulIntegerToFloat", bytes_, codes.T, np.float32(1), scales, np.uint8(zero)
        )
        return self.op("Add", self.op("Mul", sums, step), bias)

    def save(self, output: str, path: Path) -> None:
        result = helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, path.stem, self.inputs, [result], self.constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=8), path)
