"""A NumPy generator that is cheap to hand to compiled code.

For a plain one, numba looks up the same addresses again at every call, and without reference
counting it also leaks a few bytes. Among torch's buffers, those few pin down gigabytes.
"""

from ctypes import c_void_p, cast
from typing import Any

from numba.core import cgutils, types
from numba.extending import NativeValue, register_model, typeof_impl, unbox
from numba.np.random.generator_core import NumPyRandomGeneratorTypeModel
from numpy.random import BitGenerator, Generator

DRAWS = "next_double", "next_uint64", "next_uint32"


class Stream(Generator):
    def __init__(self, source: BitGenerator) -> None:
        super().__init__(source)
        interface = source.ctypes
        draws = (cast(getattr(interface, name), c_void_p).value for name in DRAWS)
        self.addresses = (interface.state_address, interface.state.value, *draws)


class StreamType(types.NumPyRandomGeneratorType):
    def __init__(self) -> None:
        super().__init__("Stream")
        self.name = "Stream"  # its parent overwrites the one that it is given


_STREAM = StreamType()
register_model(StreamType)(NumPyRandomGeneratorTypeModel)
typeof_impl.register(Stream)(lambda value, context: _STREAM)


@unbox(StreamType)
def _unbox(kind: StreamType, stream: Any, c: Any) -> NativeValue:  # noqa: ANN401
    generator = cgutils.create_struct_proxy(kind)(c.context, c.builder)
    source_kind = c.context.data_model_manager[kind].get_type("bit_generator")
    source = cgutils.create_struct_proxy(source_kind)(c.context, c.builder)
    fields = "state_address", "state", *(f"fnptr_{name}" for name in DRAWS)
    listed = c.pyapi.object_getattr_string(stream, "addresses")
    addresses = c.unbox(types.UniTuple(types.uintp, len(fields)), listed)
    c.pyapi.decref(listed)
    for n, field in enumerate(fields):
        setattr(source, field, c.builder.extract_value(addresses.value, n))
    generator.bit_generator, generator.parent = source._getvalue(), stream
    return NativeValue(generator._getvalue(), is_error=addresses.is_error)
