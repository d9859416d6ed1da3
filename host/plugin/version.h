/* The order of plugins' versions. */
#ifndef GOBO_PLUGIN_VERSION_H
#define GOBO_PLUGIN_VERSION_H

/* Negative if `a` is older than `b`, zero if neither is, else positive. Numbers are compared by
 * value, so "1.10" follows "1.9" and "1" equals "v1.0". As in semantic versioning, "2.0-rc1" comes
 * before "2.0", and what follows a '+' is ignored. */
int gobo_version_compare(const char *a, const char *b);

#endif
