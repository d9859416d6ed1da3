/* Graph files and parameter values, with no renderer. */
#include "suite.h"

#include "base/number.h"
#include "graph/graph_file.h"
#include "plugin/value.h"

#include <gobo/sdk.h>

#include <locale.h>
#include <math.h>

static gobo_error error;

/* With ' for ", in a buffer that the next call reuses. */
static const char *json(const char *text)
{
    static char buffer[4096];
    snprintf(buffer, sizeof buffer, "%s", text);
    for (char *c = strchr(buffer, '\''); c; c = strchr(c, '\''))
        *c = '"';
    return buffer;
}

static gobo_document *parse(const char *text)
{
    return gobo_graph_file_parse(text, strlen(text), "g.json", &error);
}

static const char *param(const gobo_document *document, const char *task, const char *name)
{
    const gobo_entry *entry = gobo_document_find(document, task);
    const char *text = entry ? gobo_settings_find(&entry->params, name) : NULL;
    return text ? text : "(unset)";
}

static const char every_key[] =
    "{\n"
    "  'gobo': 1,\n"
    "  'textures': {\n"
    "    'color': { 'format': 'rgba16f', 'size': 'output', 'scale': 0.1, 'samples': 4, "
    "'meaning': 'color.scene' },\n"
    "    'lut': { 'size': [32, 16], 'mips': 'all', 'layers': 8, 'shape': '3d', 'keep': "
    "'persistent', 'clear': [1, 0.5, 0, 1] }\n"
    "  },\n"
    "  'scene_color': 'color',\n"
    "  'fallback_sun': true,\n"
    "  'tasks': [\n"
    "    { 'stage': 'late', 'input': 'color' },\n"
    "    { 'name': 'caf\xC3\xA9 \\'1\\'', 'type': 'a.b', 'stage': 'late', 'priority': -5, "
    "'inputs': "
    "{ 'depth': 'lut' }, 'params': { 'v': [1, 2.5, -3e-07], 'n': 7, 'on': true, 'code': '007' }, "
    "'disabled': true }\n"
    "  ],\n"
    "  'output': 'late'\n"
    "}\n";

static void every_key_is_read_and_written(void)
{
    gobo_document *document = parse(json(every_key));
    REQUIRE(document);
    const gobo_graph_texture *textures = document->textures.items;
    CU_ASSERT(textures[0].desc.sizing == GOBO_SIZE_OUTPUT && textures[0].desc.scale == 0.1f);
    CU_ASSERT(textures[1].desc.height == 16 && textures[1].desc.mips == GOBO_ALL_MIPS);
    CU_ASSERT(!document->entries.items[0].type && document->entries.items[1].priority == -5);
    CU_ASSERT_STRING_EQUAL(param(document, "caf\xC3\xA9 \"1\"", "v"), "1,2.5,-3e-07");

    gobo_document *copy = gobo_document_copy(document);
    gobo_document_destroy(document);
    char *text = gobo_graph_file_text(copy, &error);
    REQUIRE(text);
    CU_ASSERT_STRING_EQUAL(text, json(every_key));
    free(text);
    gobo_document_destroy(copy);
}

static void files_as_editors_save_them_are_read(void)
{
    gobo_document *document =
        parse(json("\xEF\xBB\xBF{'GOBO': 1.0,\r\n\t'Tasks': [{'Type': 'blur', 'Params': "
                   "{'Radius': 2.0, 'x': null}}]}\r\n\r\n"));
    REQUIRE(document);
    CU_ASSERT_STRING_EQUAL(param(document, "blur", "radius"), "2");
    CU_ASSERT(document->entries.items[0].params.count == 1);
    gobo_document_destroy(document);
}

static void mistakes_are_named(void)
{
    static const struct {
        const char *text, *message;
        uint32_t code;
    } cases[] = {
        {"{'gobo': 1,\n 'tasks': [,]}", "g.json:2:12:", GOBO_ERROR_MALFORMED},
        {"{'gobo': 1,\n}", "no comma after the last item", GOBO_ERROR_MALFORMED},
        {"// mine\n{'gobo': 1}", "JSON has no comments", GOBO_ERROR_MALFORMED},
        {"[]", "not a graph file", GOBO_ERROR_WRONG_KIND},
        {"{'gobo': 2, 'future': 1}", "version 2 needs a newer Gobo", GOBO_ERROR_UNSUPPORTED},
        {"{'gobo': 1, 'taks': []}", "did you mean 'tasks'?", GOBO_ERROR_MALFORMED},
        {"{'gobo': 1, 'output': 'a', 'output': 'b'}", "duplicate", GOBO_ERROR_MALFORMED},
        {"{'gobo': 1, 'output': 'a', 'Output': 'b'}", "'Output' is given twice",
         GOBO_ERROR_DUPLICATE},
        {"{'gobo': 1, 'tasks': {}}", "tasks: expected a list, found an object",
         GOBO_ERROR_MALFORMED},
        {"{'gobo': 1, 'tasks': [3]}", "tasks[0]: expected an object, found 3",
         GOBO_ERROR_MALFORMED},
        {"{'gobo': 1, 'tasks': [{'name': 'a'}]}", "tasks[0] 'a': a task needs a \"type\"",
         GOBO_ERROR_MALFORMED},
        {"{'gobo': 1, 'tasks': [{'type': 'a'}, {'type': 'A'}]}", "tasks[1]: the name 'A' is used",
         GOBO_ERROR_DUPLICATE},
        {"{'gobo': 1, 'tasks': [{'type': 'a', 'priority': 1}]}", "a priority needs",
         GOBO_ERROR_MALFORMED},
        {"{'gobo': 1, 'tasks': [{'type': 'a', 'params': {'v': [1, 'x']}}]}", "params: v: expected",
         GOBO_ERROR_MALFORMED},
        {"{'gobo': 1, 'tasks': [{'type': 'a', 'inputs': {'v': 1}}]}",
         "inputs: v: expected a source", GOBO_ERROR_MALFORMED},
        {"{'gobo': 1, 'textures': {'a': {}}, 'tasks': [{'stage': 'a'}]}", "'a' is used twice",
         GOBO_ERROR_DUPLICATE},
        {"{'gobo': 1, 'textures': {'a': {'format': 'rgba17f'}}}", "did you mean 'rgba16f'?",
         GOBO_ERROR_MALFORMED},
        {"{'gobo': 1, 'textures': {'a': {'scale': 0}}}", "texture 'a': scale: expected",
         GOBO_ERROR_MALFORMED},
        {"{'gobo': 1, 'textures': {'a': {'size': [4, 0]}}}", "size: expected",
         GOBO_ERROR_MALFORMED},
        {"{'gobo': 1, 'textures': {'': {}}}", "cannot be empty", GOBO_ERROR_BAD_VALUE},
    };
    for (uint32_t i = 0; i < GOBO_COUNT(cases); i++) {
        REQUIRE(!parse(json(cases[i].text)));
        CHECK_CONTAINS(error.message, cases[i].message);
        CU_ASSERT_EQUAL(gobo_error_code(&error), cases[i].code);
    }
}

static void other_files_are_not_quoted(void)
{
    static const char *const texts[] = {"hunter2 is the password", "{'key': hunter2}",
                                        "{'hunter2': 1, 'hunter2': 2}", "{'hunter2': 1}",
                                        "{'gobo': 'hunter2'}"};
    for (uint32_t i = 0; i < GOBO_COUNT(texts); i++) {
        REQUIRE(!parse(json(texts[i])));
        CHECK_CONTAINS(error.message, "not a graph file");
        CU_ASSERT_PTR_NULL(strstr(error.message, "hunter"));
    }
}

static gobo_document *parse_tasks(uint32_t count)
{
    char *text = malloc((size_t)count * 48 + 64), *end = text;
    REQUIRE(text);
    end += sprintf(end, "{\"gobo\": 1, \"tasks\": [");
    for (uint32_t i = 0; i < count; i++)
        end += sprintf(end, "%s{\"name\": \"t%u\", \"type\": \"copy\"}", i ? "," : "", i);
    sprintf(end, "]}");
    gobo_document *document = parse(text);
    free(text);
    return document;
}

static void the_limit_is_as_stated(void)
{
    gobo_document *document = parse_tasks(100000);
    CU_ASSERT(document && document->entries.count == 100000);
    gobo_document_destroy(document);
    CU_ASSERT(!parse_tasks(100001));
    CHECK_ERROR(&error, LIMIT, "limit of 100000 tasks");
}

static void shipped_graphs_have_every_stage(void)
{
    const char *const *stages =
        GOBO_NAMES(GOBO_STAGE_BEFORE_OPAQUE, GOBO_STAGE_AFTER_OPAQUE, GOBO_STAGE_AFTER_TRANSPARENT,
                   GOBO_STAGE_BEFORE_TONEMAP, GOBO_STAGE_AFTER_TONEMAP);
    REQUIRE(gobo_shipped_graphs[0].name);
    for (const gobo_shipped_graph *graph = gobo_shipped_graphs; graph->name; graph++) {
        gobo_document *document = gobo_graph_file_read(graph->name, &error);
        REQUIRE(document);
        for (size_t i = 0; stages[i]; i++)
            CU_ASSERT(gobo_document_find(document, stages[i]) != NULL);
        gobo_document_destroy(document);
    }
}

static void edits_survive_a_change_of_the_file(void)
{
    test_write_text("g.json", json("{'gobo': 1, 'tasks': [{'type': 'a', 'params': {'x': 1, 'y': 1, "
                                   "'z': 1}}, {'type': 'b'}, {'type': 'c'}]}"));
    gobo_document *edited = gobo_graph_file_read("g.json", &error);
    REQUIRE(edited);
    gobo_settings_put(&edited->entries.items[0].params, "x", "2");
    gobo_settings_put(&edited->entries.items[0].params, "z", NULL);
    gobo_document_remove(edited, gobo_document_find(edited, "b"));
    gobo_document_insert(edited, 1, &(gobo_entry){.name = (char[]){"d"}, .type = (char[]){"d"}});

    test_write_text("g.json", json("{'gobo': 1, 'tasks': [{'type': 'e'}, {'type': 'a', 'params': "
                                   "{'x': 3, 'y': 3, 'z': 1}}, {'type': 'b'}, {'type': 'c'}]}"));
    gobo_document *merged = gobo_graph_file_reread(edited, &error);
    REQUIRE(merged && merged->entries.count == 4);
    for (uint32_t i = 0; i < 4; i++)
        CU_ASSERT(merged->entries.items[i].name[0] == "eadc"[i]);
    CU_ASSERT_STRING_EQUAL(param(merged, "a", "x"), "2");
    CU_ASSERT_STRING_EQUAL(param(merged, "a", "y"), "3");
    CU_ASSERT_STRING_EQUAL(param(merged, "a", "z"), "(unset)");
    gobo_document_destroy(merged);
    gobo_document_destroy(edited);
}

static void values_are_checked(void)
{
    const gobo_param number = {.name = "f", .initial = "0.5", .min = 0.1f, .max = 0.99f};
    const gobo_param whole = {.name = "i", .type = GOBO_PARAM_INT};
    const gobo_param color = {.name = "c", .type = GOBO_PARAM_COLOR, .components = 4};
    const gobo_param mode = {.name = "m",
                             .type = GOBO_PARAM_ENUM,
                             .choices = GOBO_NAMES("add", "multiply"),
                             .aliases = GOBO_NAMES("4", "7")};
    const gobo_param flag = {.name = "b", .type = GOBO_PARAM_BOOL};
    gobo_value value;
    CU_ASSERT(gobo_value_parse(&number, NULL, &value, &error) && value.v[0] == 0.5f);
    CU_ASSERT(gobo_value_parse(&number, " .1 ", &value, &error) && value.v[0] == 0.1f);
    CU_ASSERT(gobo_value_parse(&whole, "-2e3", &value, &error) && value.i == -2000);
    CU_ASSERT(gobo_value_parse(&color, "2", &value, &error) && value.v[2] == 2 && value.v[3] == 1);
    CU_ASSERT(gobo_value_parse(&color, "1, 2, 3, 0", &value, &error) && value.v[3] == 0);
    CU_ASSERT(gobo_value_parse(&mode, "Multiply", &value, &error) && value.i == 1);
    CU_ASSERT(gobo_value_parse(&mode, "7", &value, &error) && value.i == 1);
    CU_ASSERT(gobo_value_parse(&flag, "ON", &value, &error) && value.i == 1);

    const struct {
        const gobo_param *param;
        const char *text, *message;
    } wrong[] = {
        {&number, "1", "f: expected 0.1 to 0.99, found 1"},
        {&number, "0,5", "expected a number, found '0,5'"},
        {&number, "nan", "expected a number"},
        {&number, "", "expected a number"},
        {&whole, "1.5", "expected a whole number"},
        {&whole, "3000000000", "to 2147483647"},
        {&color, "1,2", "3 or 4 numbers"},
        {&color, "1e60", "found 1e+60"},
        {&mode, "multipy", "add or multiply, found 'multipy'; did you mean 'multiply'?"},
        {&flag, "2", "true or false"},
    };
    for (uint32_t i = 0; i < GOBO_COUNT(wrong); i++) {
        CU_ASSERT(!gobo_value_parse(wrong[i].param, wrong[i].text, &value, &error));
        CHECK_CONTAINS(error.message, wrong[i].message);
    }
}

/* In a locale with a decimal comma, where one is installed. */
static void numbers_read_back_exactly(void)
{
    setlocale(LC_NUMERIC, "de_DE.UTF-8");
    CU_ASSERT_STRING_EQUAL(gobo_double_text(-1234.5).text, "-1234.5");
    uint64_t seed = 1;
    for (int i = 0; i < 10000; i++) {
        uint64_t bits = test_random(&seed);
        double number, read = 0;
        memcpy(&number, &bits, sizeof number);
        if (isfinite(number))
            REQUIRE(gobo_numbers_read(gobo_double_text(number).text, &read, 1) && read == number);
    }
    setlocale(LC_NUMERIC, "C");
}

TEST_MAIN(TEST(every_key_is_read_and_written), TEST(files_as_editors_save_them_are_read),
          TEST(mistakes_are_named), TEST(other_files_are_not_quoted), TEST(the_limit_is_as_stated),
          TEST(shipped_graphs_have_every_stage), TEST(edits_survive_a_change_of_the_file),
          TEST(values_are_checked), TEST(numbers_read_back_exactly))
