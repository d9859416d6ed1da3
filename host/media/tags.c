/* The tags that several formats carry in the same form. */
#include "media/raster.h"

#include <libexif/exif-data.h>

#include <stdlib.h>
#include <string.h>

bool gobo_tags_keep_profile(gobo_raster_tags *tags, const void *bytes, size_t size)
{
    tags->profile = size ? malloc(size) : NULL;
    if (tags->profile) {
        memcpy(tags->profile, bytes, size);
        tags->profile_size = size;
    }
    return !size || tags->profile;
}

/* A camera that is set to Adobe RGB embeds no profile. It names the option file "R03" instead, as
 * the Design rule for Camera File system has it. */
static void read_color_space(gobo_raster_tags *tags, ExifData *data)
{
    static const double adobe_rgb[8] = {0.64, 0.33, 0.21, 0.71, 0.15, 0.06, 0.3127, 0.3290};
    const ExifEntry *index = exif_content_get_entry(data->ifd[EXIF_IFD_INTEROPERABILITY],
                                                    EXIF_TAG_INTEROPERABILITY_INDEX);
    const ExifEntry *space = exif_content_get_entry(data->ifd[EXIF_IFD_EXIF], EXIF_TAG_COLOR_SPACE);
    if (index && index->size >= 3 && !memcmp(index->data, "R03", 3) && space && space->size >= 2 &&
        exif_get_short(space->data, exif_data_get_byte_order(data)) == UINT16_MAX) {
        memcpy(tags->primaries, adobe_rgb, sizeof adobe_rgb);
        tags->gamma = 563.0 / 256;
    }
}

bool gobo_tags_read_exif(gobo_raster_tags *tags, const void *bytes, size_t size)
{
    static const char mark[6] = "Exif";
    size_t added = size >= sizeof mark && !memcmp(bytes, mark, sizeof mark) ? 0 : sizeof mark;
    unsigned char *marked = malloc(added + size);
    ExifData *data = marked ? exif_data_new() : NULL;
    if (data) {
        memcpy(marked, mark, added);
        memcpy(marked + added, bytes, size);
        exif_data_unset_option(data, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
        exif_data_load_data(data, marked, (unsigned)(added + size));
        const ExifEntry *entry =
            exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
        ExifByteOrder order = exif_data_get_byte_order(data);
        if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
            tags->orientation = exif_get_short(entry->data, order);
        else if (entry && entry->format == EXIF_FORMAT_LONG && entry->size >= 4)
            tags->orientation = exif_get_long(entry->data, order);
        read_color_space(tags, data);
        exif_data_unref(data);
    }
    free(marked);
    return data != NULL;
}
