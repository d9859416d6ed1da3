// What the task runs until it is given a file.
void main()
{
    result_store(gobo_pixel(), source_load(gobo_pixel()));
}
