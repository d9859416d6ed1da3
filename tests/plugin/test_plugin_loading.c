/* Finding, checking and loading plugins, with no device. */
#include "subject.h"

#include "plugin/module.h"
#include "plugin/version.h"

#include <gobo/plugins.h>
#include <gobo/sdk.h>

#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

static gobo_error said, error;

static void keep_message(void *user, uint32_t level, const char *message)
{
    (void)user, (void)level;
    gobo_error_format(&said, "%s%s\n", said.message, message);
}

static gobo_plugins *open_folders(uint32_t flags, const char *const *folders)
{
    said.message[0] = 0;
    return gobo_plugins_open(GOBO_DESC(gobo_renderer_desc, .flags = flags, .log = keep_message,
                                       .plugin_folders = folders),
                             &error);
}

static const char *file_of(const gobo_plugins *plugins, const char *id)
{
    gobo_type_info info = {.size = sizeof info};
    return gobo_plugins_find(plugins, id, &info, &error) ? info.file : error.message;
}

static void no_damaged_library_counts_as_whole(void)
{
    blob whole = blob_built("subject");
    gobo_library_facts facts;
    CU_ASSERT(gobo_library_inspect(whole.bytes, whole.size, &facts, NULL) && !facts.lacks_entry);
    size_t accepted = 0;
    for (size_t size = 0; size < whole.size; size++)
        accepted += gobo_library_inspect(whole.bytes, size, &facts, NULL);
    /* The very last bytes of a library are zeros anyway, or describe only its section names. */
    for (size_t zeros = 1; zeros <= whole.size; zeros++) {
        whole.bytes[whole.size - zeros] = 0;
        accepted += zeros >= 32 && gobo_library_inspect(whole.bytes, whole.size, &facts, NULL);
    }
    CU_ASSERT_EQUAL(accepted, 0);
    free(whole.bytes);
}

static void bad_libraries_do_not_stop_the_good(void)
{
    REQUIRE(gobo_folder_make("mixed", NULL));
    blob cut = blob_built("subject");
    cut.size /= 2;
    blob_write("mixed/cut.so", cut);
    blob_write("mixed/plain.so", blob_built("libhelper"));
    blob_write("mixed/unbound.so", blob_built("missing_symbol"));
    subject_write("mixed/future.so", 1, "newer_abi");
    subject_write("mixed/crashing.so", 1, "crash_constructor");
    subject_write("mixed/exiting.so", 1, "exit_constructor");
    test_write_text("mixed/text.so", "not a library at all");
    test_write_text("mixed/notes.txt", "");
    blob_write("mixed/wrapper.so", blob_built("wrapper"));

    gobo_plugins *plugins = open_folders(GOBO_RENDERER_OWN_PLUGINS, GOBO_NAMES("mixed"));
    REQUIRE(plugins);
    CU_ASSERT_EQUAL(gobo_plugins_refused(plugins), 7);
    CHECK_CONTAINS(said.message, "crashing.so: it crashed (Segmentation fault) while being loaded");
    CHECK_CONTAINS(said.message, "exiting.so: while being loaded, exit(0) was called");
    CHECK_CONTAINS(said.message, "cut.so: the file is cut short");
    CHECK_CONTAINS(said.message, "plain.so: not a plugin");
    CHECK_CONTAINS(said.message, "text.so: not a plugin");
    CHECK_CONTAINS(said.message, "unbound.so: undefined symbol: subject_helper");
    CHECK_CONTAINS(said.message, "future.so: it needs a newer host, with ABI 1.1");
    CHECK_CONTAINS(file_of(plugins, "wrapper"), "mixed/wrapper.so");
    CHECK_CONTAINS(file_of(plugins, "wraper"), "did you mean 'wrapper'?");
    CU_ASSERT_EQUAL(gobo_error_code(&error), GOBO_ERROR_UNKNOWN_NAME);
    CHECK_CONTAINS(file_of(plugins, "future"), "future.so was refused: it needs a newer host");
    gobo_plugins_close(plugins);
}

static void folders_have_their_precedence(void)
{
    REQUIRE(gobo_folder_make("named", NULL) && gobo_folder_make("listed", NULL));
    subject_write("named/z.so", 1, "sound");
    subject_write("listed/a.so", 1, "sound");
    subject_write("listed/b.so", 1, "other_id");
    blob_write("here.so", blob_built("wrapper"));
    setenv("GOBO_PLUGIN_PATH", ":absent::listed:", 1);
    gobo_plugins *plugins = open_folders(0, GOBO_NAMES("named"));
    REQUIRE(plugins);
    CHECK_CONTAINS(file_of(plugins, "subject"), "named/z.so");
    CHECK_CONTAINS(file_of(plugins, "other"), "listed/b.so");
    CHECK_CONTAINS(file_of(plugins, "blend"), "lib/gobo/plugins/blend.so");
    CHECK_CONTAINS(file_of(plugins, "wrapper"), "unknown task type");
    CU_ASSERT_STRING_EQUAL(said.message, "");
    gobo_plugins_close(plugins);

    CU_ASSERT_PTR_NULL(open_folders(0, GOBO_NAMES("absent")));
    CHECK_ERROR(&error, NOT_FOUND, "'absent' does not exist");
}

static void versions_are_ordered_by_their_numbers(void)
{
    static const char *const rising[] = {"",
                                         "0.9",
                                         "1.0.0-alpha",
                                         "1.0.0-alpha.1",
                                         "1.0.0-beta.2",
                                         "1.0.0-beta.11",
                                         "1.0.0-rc1",
                                         "1.0",
                                         "1.0.1",
                                         "1.9",
                                         "v1.10",
                                         "2",
                                         "10.0",
                                         "99999999999999999999998",
                                         "99999999999999999999999"};
    for (size_t i = 0; i < GOBO_COUNT(rising); i++) {
        for (size_t j = 0; j < GOBO_COUNT(rising); j++) {
            int order = gobo_version_compare(rising[i], rising[j]);
            CU_ASSERT_EQUAL((order > 0) - (order < 0), (i > j) - (i < j));
        }
    }
    CU_ASSERT_EQUAL(gobo_version_compare("1", "v01.0.0+build7"), 0);
}

static void write_dated(const char *path, int version, time_t date)
{
    subject_write(path, version, "sound");
    REQUIRE(utimes(path, (struct timeval[2]){{.tv_sec = date}, {.tv_sec = date}}) == 0);
}

static void the_newer_version_in_a_folder_wins(void)
{
    for (int round = 0; round < 4; round++) {
        char folder[] = {(char)('0' + round), 0}, paths[2][8];
        snprintf(paths[0], sizeof *paths, "%s/a.so", folder);
        snprintf(paths[1], sizeof *paths, "%s/b.so", folder);
        REQUIRE(gobo_folder_make(folder, NULL));
        /* By number, whatever the dates say, and with equal numbers by date. */
        const char *newer = paths[round % 2], *older = paths[1 - round % 2];
        write_dated(newer, 10, round < 2 ? 1000 : 3000);
        write_dated(older, round < 2 ? 9 : 10, 2000);
        gobo_plugins *plugins = open_folders(GOBO_RENDERER_OWN_PLUGINS, GOBO_NAMES(folder));
        REQUIRE(plugins);
        CHECK_CONTAINS(file_of(plugins, "subject"), newer);
        CHECK_CONTAINS(said.message, newer);
        CHECK_CONTAINS(said.message, older);
        CHECK_CONTAINS(said.message, "(version '1.10') and ");
        gobo_plugins_close(plugins);
    }
}

static gobo_status record(gobo_task *task)
{
    (void)task;
    return GOBO_OK;
}

/* What registering one type with these tables says; "" if it is accepted. */
static const char *verdict(gobo_task_type type, const gobo_tables *tables)
{
    type.size = sizeof type;
    type.tables = tables;
    gobo_modules *modules = gobo_modules_create(NULL, true, false, NULL, NULL);
    REQUIRE(modules);
    error.message[0] = 0;
    gobo_modules_register(modules, GOBO_DESC(gobo_plugin, .types = GOBO_TYPES(&type)), &error);
    gobo_modules_destroy(modules);
    return error.message;
}

static const gobo_task_type sound = {.id = "acme.glow", .record = record};

static const char *port_verdict(gobo_port port)
{
    gobo_port ports[] = {{.name = "first"}, port};
    return verdict(sound, GOBO_TABLES(GOBO_PORTS(ports)));
}

static const char *param_verdict(gobo_param param)
{
    gobo_param params[] = {param};
    params[0].name = "p";
    return verdict(sound, GOBO_TABLES(GOBO_PARAMS(params)));
}

static void wrong_descriptions_are_named(void)
{
    CU_ASSERT_STRING_EQUAL(verdict(sound, NULL), "");
    CHECK_CONTAINS(verdict((gobo_task_type){.id = "a"}, NULL), "no `record`");
    CU_ASSERT_EQUAL(gobo_error_code(&error), GOBO_ERROR_PLUGIN_MISUSE);
    CHECK_CONTAINS(verdict((gobo_task_type){.id = "A b", .record = record}, NULL), "'A b': its id");
    CHECK_CONTAINS(verdict(sound, GOBO_TABLES(.port_count = 1)), "their table is NULL");
    CHECK_CONTAINS(verdict(sound, GOBO_TABLES(.ports = &(gobo_port){0}, .port_count = 1)),
                   "stride");
    CHECK_CONTAINS(port_verdict((gobo_port){.name = "first"}), "two ports are named 'first'");
    CU_ASSERT_EQUAL(gobo_error_code(&error), GOBO_ERROR_DUPLICATE);
    CHECK_CONTAINS(port_verdict((gobo_port){0}), "its name must be");
    CHECK_CONTAINS(port_verdict((gobo_port){.name = "result", .flags = GOBO_PORT_OUTPUT}),
                   "port 'result': an output must be named");
    CHECK_CONTAINS(port_verdict((gobo_port){.name = "mesh", .kind = 99}), "kind 99");
    CHECK_CONTAINS(param_verdict((gobo_param){.type = GOBO_PARAM_ENUM}), "no choices");
    CHECK_CONTAINS(param_verdict((gobo_param){.min = 2, .max = 1}), "range");
    CHECK_CONTAINS(param_verdict((gobo_param){.initial = "3", .max = 1}), "its default is wrong");
    CHECK_CONTAINS(param_verdict((gobo_param){.type = GOBO_PARAM_COLOR, .components = 2}),
                   "2 components");
}

static void longer_structs_are_read_and_strings_copied(void)
{
    char name[] = "second";
    struct {
        gobo_port port;
        uint64_t later;
    } ports[] = {{{.name = "first"}, UINT64_MAX}, {{.name = name, .flags = 1u << 30}, UINT64_MAX}};
    struct {
        gobo_task_type type;
        uint64_t later;
    } type = {sound, UINT64_MAX};
    type.type.size = sizeof type;
    type.type.tables =
        GOBO_TABLES(.ports = &ports[0].port, .port_count = 2, .port_stride = sizeof ports[0]);
    struct {
        gobo_plugin plugin;
        uint64_t later;
    } plugin = {{.size = sizeof plugin, .types = GOBO_TYPES(&type.type)}, UINT64_MAX};

    gobo_modules *modules = gobo_modules_create(NULL, true, false, NULL, NULL);
    REQUIRE(modules && gobo_modules_register(modules, &plugin.plugin, NULL));
    name[0] = 'X';
    const gobo_type *found = gobo_catalog_find(gobo_modules_catalog(modules), "acme.glow", NULL);
    REQUIRE(found && found->rows.port_count == 2);
    CU_ASSERT_STRING_EQUAL(found->rows.ports[1].name, "second");
    gobo_modules_destroy(modules);
}

TEST_MAIN(TEST(no_damaged_library_counts_as_whole), TEST(bad_libraries_do_not_stop_the_good),
          TEST(folders_have_their_precedence), TEST(versions_are_ordered_by_their_numbers),
          TEST(the_newer_version_in_a_folder_wins), TEST(wrong_descriptions_are_named),
          TEST(longer_structs_are_read_and_strings_copied))
