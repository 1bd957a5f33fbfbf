"""The public names, arguments and flags, as facts that can be compared from release to release.

For a function, `0:game` says that `game` can be its first argument, `game=` that it can be given by
name, and `!game` that it is required. After a release, pin what it added with:

    python tests/helpers/public_api.py > tests/data/api.json
"""

import dataclasses
import inspect
import json
from importlib import import_module
from pkgutil import iter_modules

from typer.main import get_group

import plytune.plugin
from plytune.cli import load_commands
from plytune.cli.app import app

OUR_PACKAGES = {"plytune", *plytune.packages.PACKAGES}


def surface():
    """Each public thing's facts, by its name."""
    helpers = [f"plytune.plugin.{each.name}" for each in iter_modules(plytune.plugin.__path__)]
    found = {}
    for module in map(import_module, ["plytune", "plytune.plugin", *helpers]):
        for name in module.__all__:
            found |= describe(f"{module.__name__}.{name}", getattr(module, name))
    load_commands()
    group = get_group(app)
    found["plytune"] = command_facts(group)
    return found | {f"plytune {name}": command_facts(each) for name, each in group.commands.items()}


def describe(name, value):
    if not inspect.isclass(value):
        return {name: function_facts(value) if callable(value) else []}
    fields = [*getattr(value, "_fields", ()), *getattr(value, "model_fields", ())]
    if dataclasses.is_dataclass(value):
        fields += [field.name for field in dataclasses.fields(value)]
    bases = [f"({base.__name__})" for base in value.__mro__ if issubclass(base, BaseException)]
    found = {name: fields + bases}
    for base in value.__mro__:
        if base.__module__.partition(".")[0] in OUR_PACKAGES:
            for member in sorted(vars(base).keys() - {*fields, "model_config"}):
                if not member.startswith("_") or member in ("__enter__", "__exit__"):
                    found |= describe(f"{name}.{member}", getattr(value, member))
    return found


def function_facts(function):
    facts = []
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            facts.append(f"{place}:{each.name}")
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            facts.append(f"{each.name}=")
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            facts.append(each.kind.name.lower())
        elif each.default is each.empty:
            facts.append(f"!{each.name}")
    return facts


def command_facts(command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    facts = [
        f"{place}:{each.name}{'...' * (each.nargs < 0)}" for place, each in enumerate(arguments)
    ]
    for option in (each for each in command.params if each not in arguments):
        facts += [flag if option.is_flag else f"{flag}=" for flag in option.opts]
        facts += [f"{flag}..." for flag in option.opts if option.multiple]
    return facts + [f"!{each.name}" for each in command.params if each.required]


def breaks(released, today):
    """What would stop a script that worked: anything gone, or anything newly required."""
    found = [f"{name} is gone" for name in released if name not in today]
    for name in filter(today.__contains__, released):
        old, new = set(released[name]), set(today[name])
        found += [f"{name} lost {fact}" for fact in sorted(old - new) if fact[0] != "!"]
        found += [f"{name} requires {fact[1:]}" for fact in sorted(new - old) if fact[0] == "!"]
    return found


def json_keys(value):
    """Every key at any depth, as in `validation.elo` or `rows.name`."""
    if isinstance(value, list):
        return {key for item in value for key in json_keys(item)}
    if not isinstance(value, dict):
        return set()
    return {*value, *(f"{key}.{inner}" for key in value for inner in json_keys(value[key]))}


def as_text(facts):
    lines = (f"  {json.dumps(name)}: {json.dumps(each)}" for name, each in facts.items())
    return "{\n" + ",\n".join(lines) + "\n}"


if __name__ == "__main__":
    print(as_text(surface()))
