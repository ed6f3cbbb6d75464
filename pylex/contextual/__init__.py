"""Method `contextual`: a pretrained encoder as one more knowledge source.

Importing this package raises PylexError unless the optional extra is installed.
"""

from importlib.util import find_spec

from pylex.errors import PylexError

_EXTRA = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")

if not all(map(find_spec, _EXTRA)):
    raise PylexError(
        "The method 'contextual' needs an optional extra. "
        "Install it with: pip install 'pylex[contextual]'"
    )
