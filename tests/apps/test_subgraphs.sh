# Sub-graphs: ports, parameters, nesting, switching off, swaps, and what is refused.
source "$GOBO_SOURCE/tests/apps/common.sh"
needs jq convert

mkdir kit
echo 'uniform float gain = 1.0;
void main() { result_store(gobo_pixel(), vec4(source_load(gobo_pixel()).rgb * gain, 1)); }' >kit/gain.glsl
echo 'void main() { result_store(gobo_pixel(), source_load(gobo_pixel()).bgra); }' >turn.glsl
picture 255,0,0 red.png
picture 0,255,0 kit/green.png
on_red=("$gobo" render --input red.png --validate -o -)
shows() { "${on_red[@]}" "$@" | bytes | cut -d' ' -f1-3; }

# red * gain * gain + green * amount
cat >kit/look.json <<'END'
{ "gobo": 1, "stage": "before_tonemap", "priority": 7,
  "inputs": { "source": { "doc": "In" } },
  "params": { "gain": ["a.gain", "b.gain"], "amount": { "doc": "Of green", "to": "mix.opacity" } },
  "textures": { "green": { "file": "green.png" } },
  "tasks": [
    { "name": "a", "type": "shader", "inputs": { "source": "source" }, "params": { "file": "gain.glsl", "gain": 0.5 } },
    { "name": "b", "type": "shader", "inputs": { "source": "a.output" }, "params": { "file": "gain.glsl" } },
    { "name": "off", "type": "shader", "inputs": { "source": "b.output" }, "disabled": true,
      "params": { "file": "gain.glsl", "gain": 0 } },
    { "name": "mix", "type": "blend", "inputs": { "source": "green", "target": "off.output" },
      "params": { "mode": "add", "opacity": 0.5 } } ],
  "output": "mix.output", "outputs": { "output_first": "a.output" } }
END
# In sRGB, linear 0.25 is 137 and 0.5 is 188.
equal "$(shows --add kit/look.json)" "137 188 0"
equal "$(shows --add kit/look.json --set look.gain=1 --set look.amount=0)" "255 0 0"
equal "$(shows --add kit/look.json --disable look)" "255 0 0"
equal "$(shows --add kit/look.json --show look.output_first)" "188 0 0"
equal "$("$gobo" list kit/look.json --json | jq -c '.[0] | [.ports[].name, .params[].name]')" \
    '["source","output","output_first","file","gain","amount"]'
refused 1 "amount: expected 0 to 1" "${on_red[@]}" --add kit/look.json --set look.amount=2

# Parameters pass through two levels, and a path is relative to the file that holds it.
cat >kit/any.json <<'END'
{ "gobo": 1, "inputs": { "source": {} }, "params": { "effect": "shader.file" }, "output": "shader.output",
  "tasks": [{ "type": "shader", "inputs": { "source": "source" }, "params": { "file": "gain.glsl" } }] }
END
cat >outer.json <<'END'
{ "gobo": 1, "inputs": { "source": {} }, "params": { "gain": "look.gain", "effect": "any.effect" },
  "tasks": [
    { "name": "look", "type": "subgraph", "inputs": { "source": "source" }, "params": { "file": "kit/look.json" } },
    { "name": "any", "type": "subgraph", "inputs": { "source": "look.output" }, "params": { "file": "kit/any.json" } } ],
  "output": "any.output" }
END
equal "$(shows --add outer.json --set outer.gain=1 --set outer.effect=turn.glsl)" "0 188 255"

# A task before the writer of a history reads the last frame: 0, 0.25 and 0.5 of red.
cat >sum.json <<'END'
{ "gobo": 1, "inputs": { "source": {} }, "textures": { "kept": { "keep": "history" }, "sum": {} },
  "tasks": [
    { "name": "last", "type": "copy", "inputs": { "source": "kept", "target": "sum" } },
    { "name": "add", "type": "blend", "inputs": { "source": "source", "target": "sum" },
      "params": { "mode": "add", "opacity": 0.25 } },
    { "name": "keep", "type": "copy", "inputs": { "source": "sum", "target": "kept" } } ],
  "output": "sum" }
END
equal "$("${on_red[@]}" --add sum.json --frames 0:1 --warmup 0 | bytes | cut -d' ' -f1,5)" "137 188"

# wrap FILE INNER: a sub-graph that holds another.
wrap() {
    jq -n --arg file "$2" '{gobo: 1, inputs: {source: {}}, output: "inner.output",
        tasks: [{name: "inner", type: "subgraph", inputs: {source: "source"}, params: {file: $file}}]}' >"$1"
}
wrap ping.json kit/../pong.json
wrap pong.json ping.json
refused 1 "form a cycle: ping.json -> kit/../pong.json -> kit/../ping.json" "${on_red[@]}" --add ping.json
for level in {1..16}; do wrap "level$level.json" "level$((level + 1)).json"; done
echo '{"gobo": 1, "inputs": {"source": {}}, "output": "source"}' >level17.json
equal "$(shows --add level2.json)" "255 0 0"
refused 1 "limit of 16" "${on_red[@]}" --add level1.json

broken() {
    jq "$2" kit/look.json >kit/broken.json
    refused 1 "$1" "${on_red[@]}" --add kit/broken.json
}
broken "did you mean 'opacity'?" '.params.amount = "mix.opacty"'
broken "do not take the same values" '.params.amount = ["mix.opacity", "mix.mode"]'
broken "has a parameter of that name" '.params.file = "a.file"'
broken "no input or texture 'before_tonemap'" '.tasks[0].inputs.source = "before_tonemap"'
broken "mix.opacity has keys" '(.tasks[] | select(.name == "mix")).keys.opacity = [[0, 1]]'
broken "has no stages" '.tasks[0].stage = "after_tonemap"'
refused 1 "it is a sub-graph" "$gobo" render --graph kit/look.json -o -

# Saving the inner file swaps it, and a mistake in it leaves the old one running.
"${on_red[@]}" --add outer.json --set outer.gain=1 --watch >out.raw 2>watch.log &
host=$!
trap 'kill $host 2>/dev/null || true' EXIT
last_is() { [[ $(tail -c 4 out.raw | bytes | cut -d' ' -f1-3) == "$1" ]]; }
change() { jq "$1" kit/look.json >next.json && mv next.json kit/look.json; }
eventually last_is "255 188 0"
change '.tasks[3].params.mod = 1'
eventually grep -q "refused.*no parameter 'mod'" watch.log
change 'del(.tasks[3].params.mod) | .tasks[3].params.opacity = 1'
eventually last_is "255 255 0"
