/* Reads a DLL's file before the loader does, which would run one whose end is still unwritten. */
#include "base/library.h"

#include "base/text.h"
#include "base/win32/system.h"

#include <string.h>

/* The linker's name for the header of the file that this code is in. */
extern const IMAGE_DOS_HEADER __ImageBase;

typedef struct image {
    const char *bytes;
    size_t size;
    IMAGE_NT_HEADERS header;
    uint64_t sections; /* where their table starts */
} image;

static bool holds(const image *file, uint64_t offset, uint64_t size)
{
    return offset <= file->size && size <= file->size - offset;
}

/* What lies outside the file reads as zeros. */
static bool read_at(const image *file, uint64_t offset, void *value, size_t size)
{
    memset(value, 0, size);
    if (holds(file, offset, size))
        memcpy(value, file->bytes + offset, size);
    return holds(file, offset, size);
}

static IMAGE_SECTION_HEADER section_at(const image *file, size_t index)
{
    IMAGE_SECTION_HEADER section;
    read_at(file, file->sections + index * sizeof section, &section, sizeof section);
    return section;
}

/* From an address in the loaded library to an offset in the file; past its end if there is none. */
static uint64_t offset_of(const image *file, uint64_t address)
{
    for (size_t i = 0; i < file->header.FileHeader.NumberOfSections; i++) {
        IMAGE_SECTION_HEADER section = section_at(file, i);
        if (address - section.VirtualAddress < section.SizeOfRawData)
            return address - section.VirtualAddress + section.PointerToRawData;
    }
    return file->size;
}

static DWORD word_at(const image *file, uint64_t offset)
{
    DWORD word;
    read_at(file, offset, &word, sizeof word);
    return word;
}

static const char *string_at(const image *file, uint64_t address)
{
    uint64_t offset = offset_of(file, address);
    return offset < file->size && memchr(file->bytes + offset, 0, file->size - offset)
               ? file->bytes + offset
               : "";
}

/* Where one of the tables that the header lists starts, or the end of the file. */
static uint64_t table_at(const image *file, unsigned table)
{
    const IMAGE_OPTIONAL_HEADER *header = &file->header.OptionalHeader;
    return table < header->NumberOfRvaAndSizes && header->DataDirectory[table].Size
               ? offset_of(file, header->DataDirectory[table].VirtualAddress)
               : file->size;
}

static bool cut_short(const image *file, gobo_error *error)
{
    return gobo_error_as(error, PLUGIN_REFUSED, "the file is cut short, at %zu bytes", file->size);
}

static bool ends_in_zeros(gobo_error *error)
{
    return gobo_error_as(error, PLUGIN_REFUSED, "the file ends in unwritten zeros");
}

static bool read_header(image *file, gobo_error *error)
{
    size_t magic = GOBO_MIN(file->size, strlen("MZ"));
    if (file->size && memcmp(file->bytes, "\0", magic) == 0)
        return gobo_error_as(error, PLUGIN_REFUSED, "the file starts with unwritten zeros");
    if (memcmp(file->bytes, "MZ", magic) != 0)
        return gobo_error_as(error, PLUGIN_REFUSED, "not a plugin: the file is not a DLL");
    IMAGE_DOS_HEADER stub;
    if (!read_at(file, 0, &stub, sizeof stub) ||
        !read_at(file, (DWORD)stub.e_lfanew, &file->header, sizeof file->header))
        return cut_short(file, error);
    const IMAGE_FILE_HEADER *header = &file->header.FileHeader;
    if (!stub.e_lfanew || !file->header.OptionalHeader.SizeOfImage)
        return ends_in_zeros(error);
    if (file->header.Signature != IMAGE_NT_SIGNATURE || !(header->Characteristics & IMAGE_FILE_DLL))
        return gobo_error_as(error, PLUGIN_REFUSED, "not a plugin: the file is not a DLL");
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): to the compiler, the image ends with its stub */
    const IMAGE_NT_HEADERS *ours = (const void *)((uintptr_t)&__ImageBase + __ImageBase.e_lfanew);
    if (header->Machine != ours->FileHeader.Machine)
        return gobo_error_as(error, PLUGIN_REFUSED,
                             "the library was built for another kind of processor");
    file->sections = (DWORD)stub.e_lfanew + offsetof(IMAGE_NT_HEADERS, OptionalHeader) +
                     header->SizeOfOptionalHeader;
    return true;
}

/* Linkers put the relocations after all else that is loaded. */
static bool has_all_relocations(const image *file)
{
    uint64_t start = table_at(file, IMAGE_DIRECTORY_ENTRY_BASERELOC);
    DWORD size = file->header.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_BASERELOC].Size;
    IMAGE_BASE_RELOCATION block;
    for (uint64_t at = 0; start < file->size && at < size; at += block.SizeOfBlock) {
        if (!read_at(file, start + at, &block, sizeof block) || block.SizeOfBlock < sizeof block)
            return false;
        /* Only the last of a block's 16-bit entries can be padding. */
        if (block.SizeOfBlock > sizeof block &&
            !word_at(file, start + at + block.SizeOfBlock - sizeof(DWORD)))
            return false;
    }
    return true;
}

static bool check_whole(const image *file, gobo_error *error)
{
    const IMAGE_FILE_HEADER *header = &file->header.FileHeader;
    if (!holds(file, file->sections, header->NumberOfSections * sizeof(IMAGE_SECTION_HEADER)))
        return cut_short(file, error);
    for (size_t i = 0; i < header->NumberOfSections; i++) {
        IMAGE_SECTION_HEADER section = section_at(file, i);
        if (!section.Characteristics)
            return ends_in_zeros(error);
        if (!holds(file, section.PointerToRawData, section.SizeOfRawData))
            return cut_short(file, error);
    }
    /* GNU ld ends the file with symbols and then their names, which start with their size. */
    uint64_t names =
        header->PointerToSymbolTable + (uint64_t)header->NumberOfSymbols * IMAGE_SIZEOF_SYMBOL;
    if (header->PointerToSymbolTable &&
        !holds(file, names, GOBO_MAX(word_at(file, names), sizeof(DWORD))))
        return cut_short(file, error);
    return has_all_relocations(file) || ends_in_zeros(error);
}

static void read_exports(const image *file, gobo_library_facts *facts)
{
    IMAGE_EXPORT_DIRECTORY exports;
    read_at(file, table_at(file, IMAGE_DIRECTORY_ENTRY_EXPORT), &exports, sizeof exports);
    uint64_t at = offset_of(file, exports.AddressOfNames);
    facts->lacks_entry = true;
    for (DWORD i = 0; i < exports.NumberOfNames && at < file->size; i++, at += sizeof(DWORD)) {
        const char *name = string_at(file, word_at(file, at));
        if (strcmp(name, GOBO_ENTRY_NAME) == 0)
            facts->lacks_entry = false;
        else if (!facts->other_export)
            facts->other_export = name;
    }
}

static void read_imports(const image *file, gobo_library_facts *facts)
{
    IMAGE_IMPORT_DESCRIPTOR import;
    for (uint64_t at = table_at(file, IMAGE_DIRECTORY_ENTRY_IMPORT);
         read_at(file, at, &import, sizeof import) && import.Name; at += sizeof import) {
        const char *name = string_at(file, import.Name);
        if (gobo_text_equal(name, "libgobo.dll") || gobo_text_equal(name, "vulkan-1.dll"))
            facts->host_library = name;
    }
}

bool gobo_library_inspect(const void *bytes, size_t size, gobo_library_facts *facts,
                          gobo_error *error)
{
    image file = {.bytes = bytes, .size = size};
    *facts = (gobo_library_facts){0};
    if (!read_header(&file, error) || !check_whole(&file, error))
        return false;
    read_exports(&file, facts);
    read_imports(&file, facts);
    return true;
}
