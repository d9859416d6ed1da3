/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}, {"NAME": "Output", "TYPE": "image"},
 {"NAME": "n", "TYPE": "float", "MIN": "0", "MAX": 9, "DEFAULT": 2, "LABEL": "Count"},
 {"NAME": "m", "TYPE": "long", "VALUES": [1, 2, 2], "LABELS": ["2", "b", "b"], "DEFAULT": 2},
 {"NAME": "c", "TYPE": "color", "DEFAULT": [1, 0, 0]}, {"NAME": "w", "TYPE": "audio", "MAX": 8}],
 "IMPORTED": {"p": {"PATH": "a.png"}, "q": {"PATH": ["1", "2", "3", "4", "5", "6"]}},
 "PERSISTENT_BUFFERS": {"t": {"HEIGHT": 4}},
 "PASSES": [{"TARGET": "t", "FLOAT": true, "WIDTH": "max(floor($WIDTH / -$n), 2 ** $m % 3, pi)"}, {}]}*/
flat varying mat2 turn[2], other;
in vec2[3] taps;
float distance(in vec2 a, const vec2 b) { return pow(a.x - b.x, 3.0); }
void main() { gl_FragColor = texture2D(t, taps[0]) * distance(taps[1], taps[2]); discard; }
