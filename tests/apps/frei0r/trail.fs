/*{
  "DESCRIPTION": "The brightest that each pixel has been.",
  "INPUTS": [{ "NAME": "inputImage", "TYPE": "image" }],
  "PASSES": [{ "TARGET": "before", "PERSISTENT": true }, {}]
}*/
void main()
{
    gl_FragColor = max(IMG_THIS_PIXEL(inputImage), IMG_THIS_PIXEL(before));
}
