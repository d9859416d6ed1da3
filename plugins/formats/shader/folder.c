/* Reads a folder with a file for each of Shadertoy's tabs. A line of a tab can wire a channel:
 *
 *     // iChannel0: Buffer A, nearest, repeat
 *     #iChannel1 "file://noise.png"                 (as Visual Studio Code's Shader Toy writes it)
 *     #iChannel1::WrapMode "Clamp"
 */
#include "tabs.h"

static const char picture_suffixes[][6] = {".png", ".jpg",  ".jpeg", ".webp",
                                           ".tif", ".tiff", ".exr",  ".hdr"};

uint32_t tab_in_file(const char *name, size_t length)
{
    char copy[64];
    snprintf(copy, sizeof copy, "%.*s", (int)length, name);
    bool is_code = fx_has_suffix(copy, ".glsl") || fx_has_suffix(copy, ".frag") ||
                   fx_has_suffix(copy, ".fs") || fx_has_suffix(copy, ".txt");
    return is_code ? tab_named(copy, (size_t)(strrchr(copy, '.') - copy)) : TABS;
}

/* A channel starts with the settings that Shadertoy gives to its kind. */
static bool read_source(const char *word, const char *lower, uint32_t own_tab, channel *wired)
{
    size_t prefix = strstr(lower, "file://") == lower ? strlen("file://") : 0;
    prefix += strstr(lower + prefix, "./") == lower + prefix ? 2 : 0;
    const char *name = lower + prefix;
    uint32_t index = strcmp(name, "self") == 0 ? own_tab : tab_named(name, strlen(name));
    index = index < TABS ? index : tab_in_file(name, strlen(name));
    channel file = {CHANNEL_PICTURE, .path = word + prefix, .uses_mips = true, .repeats = true,
                    .is_flipped = true};
    bool is_picture = false;
    for (uint32_t i = 0; i < GOBO_COUNT(picture_suffixes); i++)
        is_picture |= fx_has_suffix(name, picture_suffixes[i]);

    if (index >= TAB_BUFFER_A && index <= TAB_CUBE_A)
        *wired = (channel){CHANNEL_TAB, index};
    else if (web_find_word("source video webcam", name))
        *wired = (channel){CHANNEL_PORT, 0};
    else if (web_find_word("channel1 channel2 channel3", name) && !strchr(name, ' '))
        *wired = (channel){CHANNEL_PORT, (uint32_t)(name[strlen("channel")] - '0')};
    else if (strcmp(name, "keyboard") == 0)
        *wired = (channel){CHANNEL_KEYBOARD, .is_nearest = true};
    else if (web_find_word("sound music mic", name))
        *wired = (channel){CHANNEL_SOUND};
    else if (fx_has_suffix(name, ".bin"))
        *wired = (channel){CHANNEL_VOLUME, .path = file.path, .repeats = true};
    else if (is_picture)
        *wired = file;
    else
        return false;
    return true;
}

static bool read_setting(const char *word, channel *wired)
{
    if (strstr(word, "mipmap") || strcmp(word, "nearest") == 0 || strcmp(word, "linear") == 0) {
        wired->uses_mips = strstr(word, "mipmap") != NULL;
        wired->is_nearest = strstr(word, "nearest") == word;
    } else if (strcmp(word, "repeat") == 0 || strcmp(word, "clamp") == 0) {
        wired->repeats = *word == 'r';
    } else if (strcmp(word, "vflip") == 0 || strcmp(word, "noflip") == 0) {
        wired->is_flipped = *word == 'v';
    } else if (strcmp(word, "srgb") == 0) {
        wired->is_srgb = true;
    } else if (strcmp(word, "cubemap") == 0 && wired->kind == CHANNEL_PICTURE) {
        *wired = (channel){CHANNEL_CUBE, .path = wired->path, .uses_mips = wired->uses_mips};
    } else {
        return false;
    }
    return true;
}

/* The next item of a list, without quotes and blanks around it. NULL on failure. */
static const char *next_item(gobo_task *task, const char **at)
{
    const char *start = *at + strspn(*at, " \t\"");
    size_t length = strcspn(start, start > *at && start[-1] == '"' ? "\"\n" : ",\n");
    *at = start + length + strspn(start + length, "\", \t");
    while (length && strchr(FX_BLANKS, start[length - 1]))
        length--;
    return fx_keep(task, start, length);
}

/* A comment that starts with no source is prose, and is left alone. */
static bool read_wiring(toy_effect *toy, uint32_t index, char *line, unsigned number)
{
    gobo_task *task = toy->effect->task;
    const char *at = line;
    bool is_directive = fx_take(&at, "#");
    if (!is_directive && !fx_take(&at, "//"))
        return true;
    channel *wired = NULL;
    static const char *const names[CHANNELS] = {"iChannel0", "iChannel1", "iChannel2", "iChannel3"};
    for (uint32_t i = 0; !wired && i < CHANNELS; i++)
        wired = fx_take(&at, names[i]) ? &toy->tabs[index].channels[i] : NULL;
    if (!wired)
        return true;
    bool has_source = is_directive && fx_take(&at, "::");
    if (has_source)
        at += strspn(at, FX_WORD_LETTERS);
    else if (!fx_take(&at, ":") && !fx_take(&at, "=") && !is_directive)
        return true;

    for (; *at && *at != '\n'; has_source = true) {
        const char *word = next_item(task, &at), *lower = word ? web_lower_case(task, word) : NULL;
        if (!lower)
            return false;
        if (has_source ? read_setting(lower, wired) : read_source(word, lower, index, wired))
            continue;
        return (!is_directive && !has_source) ||
               !gobo_fail_with(
                   task, GOBO_ERROR_MALFORMED, "%s:%u: expected %s", toy->tabs[index].path, number,
                   has_source ? "nearest, linear, mipmap, clamp, repeat, vflip, noflip, "
                                "srgb or cubemap"
                              : "a tab, a picture, source, keyboard or sound");
    }
    if (is_directive)
        memset(line, ' ', (size_t)(at - line));
    return true;
}

/* Unless the tab says otherwise, channel N is the Nth buffer if there is one, and else its port. */
static bool read_tab(toy_effect *toy, uint32_t index)
{
    toy_tab *tab = &toy->tabs[index];
    char *text = fx_read_text(toy->effect->task, tab->path);
    tab->text = text;
    for (uint32_t i = 0; i < CHANNELS; i++)
        tab->channels[i] = toy->tabs[TAB_BUFFER_A + i].path
                               ? (channel){CHANNEL_TAB, TAB_BUFFER_A + i}
                               : (channel){CHANNEL_PORT, i, .repeats = i > 0};
    unsigned number = 1;
    for (char *line = text; line && *line; line += *line == '\n') {
        if (!read_wiring(toy, index, line, number++))
            return false;
        line += strcspn(line, "\n");
    }
    return text != NULL;
}

bool toy_read_folder(toy_effect *toy, const char *path, const char *const *names)
{
    gobo_task *task = toy->effect->task;
    const char *slash = fx_has_suffix(path, "/") ? "" : "/";
    for (; *names; names++) {
        uint32_t index = tab_in_file(*names, strlen(*names));
        if (index < TABS && toy->tabs[index].path)
            return !gobo_fail_with(task, GOBO_ERROR_MALFORMED, "%s and %s both hold the tab %s",
                                   toy->tabs[index].path, *names, tab_names[index]);
        if (index < TABS &&
            !(toy->tabs[index].path = fx_print(task, "%s%s%s", path, slash, *names)))
            return false;
    }
    toy->base = toy->tabs[TAB_IMAGE].path;
    if (!toy->base)
        return !gobo_fail_with(task, GOBO_ERROR_MALFORMED,
                               "%s: a folder of Shadertoy's tabs needs an image.glsl", path);
    for (uint32_t i = 0; i < TABS; i++)
        if (toy->tabs[i].path && !read_tab(toy, i))
            return false;
    return true;
}
