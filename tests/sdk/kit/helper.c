/* A library that is no plugin. */
const char *helper_color(void);

const char *helper_color(void)
{
    return "0,1,0,1";
}
