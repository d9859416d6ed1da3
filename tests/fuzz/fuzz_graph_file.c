/* Whatever the graph file reader accepts can be written, read again, and written the same. */
#include "fuzz.h"

#include "graph/graph_file.h"
#include "graph/subgraph.h"

#include <string.h>

/* NULL if it is refused. */
static char *read_and_write(const char *text, size_t size, gobo_error *error)
{
    gobo_document *document = gobo_graph_file_parse(text, size, "input.json", error);
    if (!document)
        return NULL;
    gobo_document *copy = gobo_document_copy(document);
    gobo_document_destroy(document);
    char *written = copy ? gobo_graph_file_text(copy, error) : NULL;
    gobo_document_destroy(copy);
    FUZZ_CHECK(written);
    return written;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gobo_error error = {""};
    gobo_subgraph *subgraph = gobo_subgraph_parse((const char *)data, size, "input.json", &error);
    FUZZ_CHECK(subgraph || !strncmp(error.message, "input.json", 10));
    gobo_subgraph_destroy(subgraph);
    char *first = read_and_write((const char *)data, size, &error);
    if (!first) {
        FUZZ_CHECK(!strncmp(error.message, "input.json", 10));
        return 0;
    }
    char *second = read_and_write(first, strlen(first), &error);
    if (!second || strcmp(first, second) != 0)
        fprintf(stderr, "%s\nbecame\n%s\n", first, second ? second : error.message);
    FUZZ_CHECK(second && !strcmp(first, second));
    free(first);
    free(second);
    return 0;
}
