#ifndef GOBO_TESTS_VULKAN_MOCK_H
#define GOBO_TESTS_VULKAN_MOCK_H

/* From here on, the only drivers are copies of mock_driver.c with these names. Ends with NULL. */
void mock_drivers(const char *const *names);

#endif
