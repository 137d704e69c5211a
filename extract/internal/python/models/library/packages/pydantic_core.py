PydanticUndefined = _MISSING
