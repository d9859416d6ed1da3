/* Reads a library's file before the dynamic linker does, which would crash on a damaged one. */
#include "base/library.h"

#ifdef __ELF__
#include <elf.h>
#include <link.h>
#include <string.h>

#define NATIVE_CLASS (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32)

typedef ElfW(Ehdr) file_header;
typedef ElfW(Phdr) segment_header;
typedef ElfW(Shdr) section_header;
typedef ElfW(Sym) symbol_entry;
typedef ElfW(Dyn) dynamic_entry;

/* The linker's name for the header of the file that this code is in. */
extern const file_header __ehdr_start __attribute__((visibility("hidden")));

typedef struct image {
    const char *bytes;
    size_t size;
    file_header header;
} image;

static bool holds(const image *file, uint64_t offset, uint64_t size)
{
    return offset <= file->size && size <= file->size - offset;
}

static bool cut_short(const image *file, gobo_error *error)
{
    return gobo_error_as(error, PLUGIN_REFUSED, "the file is cut short, at %zu bytes", file->size);
}

static section_header section_at(const image *file, size_t index)
{
    section_header section = {0};
    if (index < file->header.e_shnum)
        memcpy(&section, file->bytes + file->header.e_shoff + index * sizeof section,
               sizeof section);
    return section;
}

/* A string of the table that `user` links to, or "". */
static const char *string_at(const image *file, const section_header *user, uint64_t offset)
{
    section_header table = section_at(file, user->sh_link);
    if (table.sh_type != SHT_STRTAB || offset >= table.sh_size)
        return "";
    const char *text = file->bytes + table.sh_offset + offset;
    return memchr(text, 0, table.sh_size - offset) ? text : "";
}

static bool read_header(image *file, gobo_error *error)
{
    static const char zeros[SELFMAG] = {0};
    size_t magic = GOBO_MIN(file->size, SELFMAG);
    if (file->size && memcmp(file->bytes, zeros, magic) == 0)
        return gobo_error_as(error, PLUGIN_REFUSED, "the file starts with unwritten zeros");
    if (memcmp(file->bytes, ELFMAG, magic) != 0)
        return gobo_error_as(error, PLUGIN_REFUSED,
                             "not a plugin: the file is not a shared library");
    if (file->size < sizeof file->header)
        return cut_short(file, error);
    memcpy(&file->header, file->bytes, sizeof file->header);
    const file_header *header = &file->header;
    if (!header->e_phnum || (header->e_shoff && !header->e_shnum))
        return gobo_error_as(error, PLUGIN_REFUSED, "the file ends in unwritten zeros");
    if (header->e_ident[EI_CLASS] != NATIVE_CLASS || header->e_machine != __ehdr_start.e_machine)
        return gobo_error_as(error, PLUGIN_REFUSED,
                             "the library was built for another kind of processor");
    if (header->e_type != ET_DYN || header->e_phentsize != sizeof(segment_header) ||
        (header->e_shnum && header->e_shentsize != sizeof(section_header)))
        return gobo_error_as(error, PLUGIN_REFUSED,
                             "not a plugin: the file is not a shared library");
    return true;
}

/* Linkers put the table of sections last, so it shows whether the writing came to an end. */
static bool check_whole(const image *file, gobo_error *error)
{
    const file_header *header = &file->header;
    if (!holds(file, header->e_phoff, header->e_phnum * sizeof(segment_header)) ||
        !holds(file, header->e_shoff, header->e_shnum * sizeof(section_header)))
        return cut_short(file, error);
    for (size_t i = 0; i < header->e_phnum; i++) {
        segment_header segment;
        memcpy(&segment, file->bytes + header->e_phoff + i * sizeof segment, sizeof segment);
        if (!holds(file, segment.p_offset, segment.p_filesz))
            return cut_short(file, error);
    }
    for (size_t i = 1; i < header->e_shnum; i++) {
        section_header section = section_at(file, i);
        if (section.sh_type == SHT_NULL || (section.sh_type == SHT_STRTAB && !section.sh_size))
            return gobo_error_as(error, PLUGIN_REFUSED, "the file ends in unwritten zeros");
        if (section.sh_type != SHT_NOBITS && !holds(file, section.sh_offset, section.sh_size))
            return cut_short(file, error);
    }
    return true;
}

/* Some linkers export these from every library. */
static bool is_linker_symbol(const char *name)
{
    static const char *const names[] = {"_init", "_fini", "_end", "_edata", "__bss_start"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static void read_symbols(const image *file, const section_header *table, gobo_library_facts *facts)
{
    facts->lacks_entry = true;
    for (size_t i = 1; i < table->sh_size / sizeof(symbol_entry); i++) {
        symbol_entry symbol;
        memcpy(&symbol, file->bytes + table->sh_offset + i * sizeof symbol, sizeof symbol);
        unsigned binding = ELF64_ST_BIND(symbol.st_info);
        if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx == SHN_ABS || binding == STB_LOCAL)
            continue;
        const char *name = string_at(file, table, symbol.st_name);
        if (strcmp(name, GOBO_ENTRY_NAME) == 0)
            facts->lacks_entry = false;
        else if (!facts->other_export && !is_linker_symbol(name))
            facts->other_export = name;
        if (binding == STB_GNU_UNIQUE && !facts->unique_symbol)
            facts->unique_symbol = name;
    }
}

/* One more than the most ".." in any entry of a search path that names $ORIGIN. */
static uint32_t origin_levels(const char *search_path)
{
    if (!strstr(search_path, "$ORIGIN") && !strstr(search_path, "${ORIGIN}"))
        return 0;
    uint32_t most = 0, ups = 0;
    for (const char *c = search_path; *c; c++) {
        ups = *c == ':' ? 0 : ups + (strncmp(c, "/..", strlen("/..")) == 0);
        most = GOBO_MAX(most, ups);
    }
    return most + 1;
}

static void read_dynamic(const image *file, const section_header *table, gobo_library_facts *facts)
{
    for (size_t i = 0; i < table->sh_size / sizeof(dynamic_entry); i++) {
        dynamic_entry entry;
        memcpy(&entry, file->bytes + table->sh_offset + i * sizeof entry, sizeof entry);
        if (entry.d_tag == DT_FLAGS && (entry.d_un.d_val & DF_STATIC_TLS))
            facts->has_static_tls = true;
        if (entry.d_tag != DT_NEEDED && entry.d_tag != DT_RUNPATH && entry.d_tag != DT_RPATH)
            continue;
        const char *text = string_at(file, table, entry.d_un.d_val);
        uint32_t levels = origin_levels(text);
        facts->origin_levels = GOBO_MAX(facts->origin_levels, levels);
        if (entry.d_tag == DT_NEEDED &&
            (strstr(text, "libgobo.so") == text || strstr(text, "libvulkan.so") == text))
            facts->host_library = text;
    }
}

bool gobo_library_inspect(const void *bytes, size_t size, gobo_library_facts *facts,
                          gobo_error *error)
{
    image file = {.bytes = bytes, .size = size};
    *facts = (gobo_library_facts){0};
    if (!read_header(&file, error) || !check_whole(&file, error))
        return false;
    for (size_t i = 1; i < file.header.e_shnum; i++) {
        section_header section = section_at(&file, i);
        if (section.sh_type == SHT_DYNSYM)
            read_symbols(&file, &section, facts);
        else if (section.sh_type == SHT_DYNAMIC)
            read_dynamic(&file, &section, facts);
    }
    return true;
}

#else

/* Other systems' loaders check a library's length themselves. */
bool gobo_library_inspect(const void *bytes, size_t size, gobo_library_facts *facts,
                          gobo_error *error)
{
    (void)bytes, (void)size, (void)error;
    *facts = (gobo_library_facts){.origin_levels = 1};
    return true;
}

#endif
