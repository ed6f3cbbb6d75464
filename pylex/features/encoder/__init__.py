"""Method `contextual`: a pretrained encoder as one more knowledge source.

Importing this package raises PylexError unless the optional extra is installed.
"""

import os
from importlib.util import find_spec

from pylex.errors import PylexError

_EXTRA = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")

if not all(map(find_spec, _EXTRA)):
    raise PylexError(
        "The method 'contextual' needs the optional extra pylex[contextual]. "
        "In pylex's source folder, run: pip install '.[contextual]'"
    )

# ONNX Runtime would otherwise report to Microsoft, and keep an id for this machine.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
