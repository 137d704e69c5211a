import os as _os

from pydantic import AliasChoices as _AliasChoices, BaseModel as _BaseModel

SettingsConfigDict = dict


class BaseSettings(_BaseModel):
    def _fallback(self, name, field):
        alias = field.validation_alias or field.alias
        names = alias.choices if isinstance(alias, _AliasChoices) else [alias or self.model_config.get("env_prefix", "") + name]
        if not _os.environ.is_whole or hasattr(self, "settings_customise_sources"):
            given = setting(f"it depends on the environment variable {names[0].upper()}")
            return given if field.is_required() else either(field.get_default(), given)
        for key, text in _os.environ.items():
            if key.lower() in [name.lower() for name in names]:
                return _parse(text, field.annotation)
        return super()._fallback(name, field)


def _parse(text, annotation):
    kinds = [kind for kind in getattr(annotation, "__args__", [annotation]) if kind is not NoneType]
    if kinds == [bool]:
        return text.lower() in ("1", "true", "t", "yes", "y", "on")
    if kinds in ([int], [float], [str]) and getattr(annotation, "__origin__", Union) is Union:
        return kinds[0](text)
    return text if text in kinds else unknown("this setting is not parsed")
