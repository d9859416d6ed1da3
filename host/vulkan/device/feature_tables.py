"""usage: feature_tables.py VK.XML OUTPUT

Writes the tables of features.c: the device extensions and features that Vulkan's registry has.
"""
import re
import sys
from pathlib import Path
from typing import Optional
from xml.etree.ElementTree import Element, parse

CORE_VERSIONS = {"VK_VERSION_1_0", "VK_VERSION_1_1", "VK_VERSION_1_2", "VK_VERSION_1_3"}
CORE_STRUCTS = {  # the struct that lists the names, and the one whose sType heads them
    "VkPhysicalDeviceFeatures": "VkPhysicalDeviceFeatures2",
    **{f"VkPhysicalDeviceVulkan1{n}Features": f"VkPhysicalDeviceVulkan1{n}Features" for n in "123"},
}
FORBIDDEN = {"VK_AMD_negative_viewport_height", "VK_EXT_buffer_device_address"}  # in Vulkan 1.3

Needs = Optional[frozenset[str]]  # None: they cannot be met


def for_vulkan(element: Element) -> bool:
    return "vulkan" in element.get("supported", element.get("api", "vulkan")).split(",")


class Registry:
    def __init__(self, root: Element) -> None:
        self.structs = {it.attrib["name"]: it for it in root.findall("types/type[@category='struct']")}
        self.extensions = {it.attrib["name"]: it for it in root.findall("extensions/extension")
                           if for_vulkan(it) and it.attrib["name"] not in FORBIDDEN}
        # Numbers serve for provisional and platform extensions too, whose names the header hides.
        self.numbers = {it.attrib["name"]: int(it.attrib["value"])
                        for it in root.findall("feature/require/enum[@extends='VkStructureType'][@value]")}
        for owner in root.findall("feature") + root.findall("extensions/extension"):
            for it in owner.findall("require/enum[@extends='VkStructureType'][@offset]"):
                extension = int(it.get("extnumber") or owner.attrib["number"])
                self.numbers[it.attrib["name"]] = 10**9 + (extension - 1) * 1000 + int(it.attrib["offset"])

    def members(self, struct: str) -> list[str]:
        return [it.findtext("name", "") for it in self.structs[struct].findall("member")
                if for_vulkan(it) and it.findtext("type") == "VkBool32"]

    def number(self, struct: str) -> int:
        return self.numbers[self.structs[struct].findall("member[@values]")[0].attrib["values"]]

    def feature_structs(self, extension: str) -> list[str]:
        names = [it.attrib["name"] for it in self.extensions[extension].findall("require/type")]
        names = [self.structs[it].get("alias", it) for it in names if it in self.structs]
        return [it for it in dict.fromkeys(names)
                if "VkPhysicalDeviceFeatures2" in self.structs[it].get("structextends", "")]

    def is_core(self, name: str) -> bool:
        return name in CORE_VERSIONS or (
            name in self.extensions and self.is_core(self.extensions[name].get("promotedto", "")))

    def needs(self, name: str) -> Needs:
        """A device extension, and all that it depends on beyond Vulkan 1.3."""
        extension = self.extensions.get(name)
        if extension is None or extension.get("type") != "device":
            return None
        text = extension.get("depends") or extension.get("requires", "VK_VERSION_1_0").replace(",", "+")
        found = self.evaluate(re.findall(r"[\w:]+|[(),+]", text))
        return None if found is None else found | {name}

    def evaluate(self, tokens: list[str]) -> Needs:
        """In the registry's expressions, + is and, a comma is or, and both bind from left to right."""
        found: Needs = frozenset()
        operator = "+"
        while operator != ")":
            token = tokens.pop(0)
            term = self.evaluate(tokens) if token == "(" else frozenset() if self.is_core(token) else self.needs(token)
            if operator == "+":
                found = None if found is None or term is None else found | term
            elif found is None or (term is not None and len(term) < len(found)):
                found = term
            operator = tokens.pop(0) if tokens else ")"
        return found


def main() -> None:
    registry = Registry(parse(sys.argv[1]).getroot())
    features = {name: f"{registry.number(head)}, {index}, NULL"
                for struct, head in CORE_STRUCTS.items() for index, name in enumerate(registry.members(struct))}
    core = set(features)
    extensions = []
    # Where two extensions have a feature of one name, the name means that of the more standard one.
    for extension in sorted(registry.extensions, key=lambda it: (it[3:6] != "KHR", it[3:6] != "EXT", it)):
        needs = registry.needs(extension)
        if needs is None:
            continue
        others = "".join(f', "{it}"' for it in sorted(needs - {extension}))
        extensions.append(f'    (const char *const[]){{"{extension}"{others}, NULL}},\n')
        for struct in registry.feature_structs(extension):
            members = registry.members(struct)
            for index, name in enumerate(members if core.isdisjoint(members) else []):
                name = f"{extension}.{name}" if name in features else name
                features[name] = f'{registry.number(struct)}, {index}, "{extension}"'
    rows = "".join(f'    {{"{name}", {rest}}},\n' for name, rest in features.items())
    Path(sys.argv[2]).write_text(f"static const feature known_features[] = {{\n{rows}}};\n"
                                 f"static const char *const *const known_extensions[] = {{\n{''.join(extensions)}}};\n")


if __name__ == "__main__":
    main()
