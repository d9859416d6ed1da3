/* Prints figures as they come, and keeps them for --json. */
#include "bench.h"

#include <math.h>
#include <stdio.h>

void table_begin(bench *self, const char *group, const char *title)
{
    self->group = json_array();
    json_object_set_new(self->results, group, self->group);
    if (!self->json)
        printf("\n%s\n", title);
    fflush(stdout);
}

static json_t *number_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static void print_number(double value, const char *unit)
{
    if (isfinite(value))
        printf(" %9.*f %-2s", value < 10 ? 3 : value < 100 ? 1 : 0, value, unit);
    else
        printf(" %9s %-2s", "-", "");
}

void table_add(bench *self, figure row)
{
    double judged = row.beside ? row.value / row.other : row.value;
    bool has_verdict = row.most > 0 && isfinite(judged);
    json_t *entry = json_pack("{s:s, s:s, s:o}", "name", row.name, "unit", row.unit, "value",
                              number_or_null(row.value));
    if (row.beside)
        json_object_update_new(entry, json_pack("{s:s, s:o, s:o}", "beside", row.beside, "other",
                                                number_or_null(row.other), "ratio",
                                                number_or_null(judged)));
    if (has_verdict)
        json_object_update_new(
            entry, json_pack("{s:f, s:b}", "most", row.most, "met", judged <= row.most));
    json_array_append_new(self->group, entry);
    if (self->json)
        return;

    printf("  %-44s", row.name);
    print_number(row.value, row.unit);
    if (row.beside) {
        printf("  %-16s", row.beside);
        print_number(row.other, row.unit);
        print_number(judged, "x");
    }
    if (has_verdict)
        printf("  at most %g: %s", row.most, judged <= row.most ? "met" : "MISSED");
    putchar('\n');
    fflush(stdout);
}
