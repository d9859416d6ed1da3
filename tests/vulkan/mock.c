#define _POSIX_C_SOURCE 200809L
#include "mock.h"

#include "suite.h"

#include "base/file.h"

#include <stdio.h>
#include <string.h>

void mock_drivers(const char *const *names)
{
    char list[256] = "", path[64], manifest[256];
    size_t size;
    void *driver = gobo_file_read(MOCK_DRIVER, SIZE_MAX, &size, NULL);
    REQUIRE(driver);
    for (; *names; names++) {
        snprintf(path, sizeof path, "./%s", *names);
        REQUIRE(gobo_file_write(path, driver, size, NULL));
        snprintf(manifest, sizeof manifest,
                 "{\"file_format_version\": \"1.0.1\", \"ICD\": {\"library_path\": \"%s\","
                 " \"api_version\": \"1.3.0\", \"is_portability_driver\": %s}}",
                 path, strstr(*names, "portable") ? "true" : "false");
        snprintf(path, sizeof path, "./%s.json", *names);
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", *list ? ":" : "",
                 test_write_text(path, manifest));
    }
    free(driver);
    setenv("VK_DRIVER_FILES", list, 1);
    setenv("VK_ICD_FILENAMES", list, 1);
}
