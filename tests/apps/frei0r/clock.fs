/*{
  "DESCRIPTION": "Red is the picture's, upside down. Green tells the time, and blue the frame.",
  "INPUTS": [
    { "NAME": "inputImage", "TYPE": "image" },
    { "NAME": "gain", "TYPE": "float", "DEFAULT": 1, "MIN": -1, "MAX": 3 },
    { "NAME": "opacity", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1 }
  ]
}*/
void main()
{
    vec4 color = IMG_NORM_PIXEL(inputImage, vec2(isf_FragNormCoord.x, 1.0 - isf_FragNormCoord.y));
    gl_FragColor = vec4(color.r * gain, TIME * 100.0 / 255.0, float(FRAMEINDEX) * 4.0 / 255.0,
                        color.a * opacity);
}
