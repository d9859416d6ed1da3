// The search for a task type or an effect file to add.
#include "commands.h"

#include <algorithm>
#include <filesystem>

namespace fs = std::filesystem;

namespace
{

// Effect files are looked for below the graph's folder and the working folder, within these bounds.
constexpr int DEEPEST = 3;
constexpr size_t MOST_VISITED = 3000, MOST_FILES = 1000;
constexpr uintmax_t LARGEST_FILE = 1 << 20;
constexpr float WIDTH = 42, ROWS = 11; // in lines of text, and in rows

struct Result {
    const gobo_inspect_type *type;
    std::string path; // empty for the type itself
    int rank;
};

// Nearer folders come first. Hidden ones and links to folders are left out.
void find_files(Search &search, const Model &model, const fs::path &top)
{
    std::deque<std::pair<fs::path, int>> folders = {{top, 0}};
    for (size_t visited = 0; !folders.empty(); folders.pop_front()) {
        const auto [folder, depth] = folders.front();
        std::error_code failed, ignored;
        for (fs::directory_iterator it(folder, failed), end; !failed && it != end;
             it.increment(failed)) {
            if (++visited > MOST_VISITED || search.files.size() == MOST_FILES)
                return;
            const std::string path = it->path().lexically_normal().generic_u8string();
            if (it->path().filename().u8string()[0] == '.')
                continue;
            if (it->is_directory(ignored) && !it->is_symlink(ignored) && depth < DEEPEST)
                folders.emplace_back(it->path(), depth + 1);
            if (!it->is_regular_file(ignored) || it->file_size(ignored) > LARGEST_FILE ||
                std::any_of(search.files.begin(), search.files.end(),
                            [&](const Search::File &file) { return file.path == path; }))
                continue;
            if (const char *type = model.api->file_type(model.self, path.c_str()))
                search.files.push_back({path, type});
        }
    }
}

const gobo_inspect_type *type_named(const Model &model, const char *id)
{
    for (const gobo_inspect_type &type : model.types)
        if (same(type.id, id))
            return &type;
    return nullptr;
}

// A name that starts with the query comes before one that holds it, and that before a description.
std::vector<Result> find_results(const Search &search, const Model &model)
{
    std::vector<Result> results;
    const auto offer = [&](const gobo_inspect_type *type, const std::string &path,
                           const std::string &name, const std::string &more) {
        if (!type || type->is_overlay || !matches(name + " " + more, search.query) ||
            (!search.where.source.empty() && !port_for(*type, search.where, !path.empty())))
            return;
        const std::string lower = folded(name), query = folded(search.query);
        const int rank = lower == query               ? 0
                         : lower.rfind(query, 0) == 0 ? 1
                         : matches(name, query)       ? 2
                                                      : 3;
        results.push_back({type, path, rank});
    };
    for (const gobo_inspect_type &type : model.types)
        offer(&type, "", type.id, type.doc);
    for (const Search::File &file : search.files)
        offer(type_named(model, file.type.c_str()), file.path, stem_of(file.path),
              file.path + " " + file.type);
    std::stable_sort(results.begin(), results.end(),
                     [](const Result &a, const Result &b) { return a.rank < b.rank; });
    return results;
}

// Returns whether it was clicked.
bool draw_result(const Result &result, bool is_chosen)
{
    const bool is_file = !result.path.empty();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool clicked = ImGui::Selectable("", is_chosen);
    const std::string name = is_file ? stem_of(result.path) : result.type->id;
    const std::string more = is_file ? result.path : result.type->doc;
    tooltip(more.c_str());
    const float column = corner.x + em(11);
    const ImVec4 clip = {corner.x, -FLT_MAX, column - em(0.4f), FLT_MAX};
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddText(nullptr, 0, corner, is_file ? IM_COL32(200, 176, 244, 255) : COLOR_TEXT,
                  name.c_str(), nullptr, 0, &clip);
    list->AddText({column, corner.y}, COLOR_DIM, more.c_str());
    return clicked;
}

// Returns the row that was clicked, or -1.
int draw_results(const Search &search, const std::vector<Result> &results, bool scroll)
{
    const float step = ImGui::GetTextLineHeightWithSpacing();
    int clicked = -1;
    ImGui::BeginChild("results", {em(WIDTH), step * ROWS});
    const float top = step * static_cast<float>(search.row);
    if (scroll)
        ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), top - step * (ROWS - 1), top));
    if (results.empty())
        note("Nothing matches.");
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(results.size()), step);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            ImGui::PushID(i);
            clicked = draw_result(results[static_cast<size_t>(i)], i == search.row) ? i : clicked;
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
    return clicked;
}

// A file that nothing opens is passed on too, so that the host says why.
void add_file(Panels &panels, Model &model, const std::string &path)
{
    if (const gobo_inspect_type *type =
            type_named(model, model.api->file_type(model.self, path.c_str())))
        add_task(panels, model, *type, path, panels.search.where);
    else
        model.edit(GOBO_EDIT_INSERT, free_name(model, "effect").c_str(), path.c_str(), nullptr,
                   GOBO_EDIT_FILE);
}

} // namespace

void open_search(Panels &panels, const Model &model, const Insertion &where)
{
    Search &search = panels.search = {};
    search.wanted = true;
    search.where = where;
    const fs::path folder = fs::u8path(model.graph.file ? model.graph.file : "").parent_path();
    std::error_code ignored;
    if (!folder.empty() && !fs::equivalent(folder, ".", ignored))
        find_files(search, model, folder);
    find_files(search, model, ".");
    std::sort(search.files.begin(), search.files.end(),
              [](const Search::File &a, const Search::File &b) { return a.path < b.path; });
}

void draw_search(Panels &panels, Model &model)
{
    Search &search = panels.search;
    if (search.wanted)
        ImGui::OpenPopup("search");
    search.wanted = false;
    search.is_open = ImGui::BeginPopup("search");
    if (!search.is_open)
        return;
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown())
        ImGui::SetKeyboardFocusHere();
    const std::string hint = search.where.source.empty()
                                 ? "Search tasks and effect files"
                                 : "Search what can read " + search.where.source;
    ImGui::SetNextItemWidth(em(WIDTH - 6.5f));
    const bool typed =
        ImGui::InputTextWithHint("##query", hint.c_str(), search.query, sizeof search.query);
    ImGui::SameLine();
    const bool browses = ImGui::Button("Browse...", {-FLT_MIN, 0});

    const std::vector<Result> results = find_results(search, model);
    const int last = std::max(static_cast<int>(results.size()) - 1, 0);
    const int moved = (panels.key == GOBO_KEY_DOWN) - (panels.key == GOBO_KEY_UP);
    search.row = typed ? 0 : std::clamp(search.row + moved, 0, last);
    const int clicked = draw_results(search, results, typed || moved);
    const int chosen = panels.key == GOBO_KEY_ENTER && !results.empty() ? search.row : clicked;
    if (chosen >= 0) {
        const Result &result = results[static_cast<size_t>(chosen)];
        add_task(panels, model, *result.type, result.path, search.where);
    }
    if (browses)
        pick_file(panels, "Add an effect file", Picker::OPEN, "", add_file);
    if (chosen >= 0 || browses || panels.key == GOBO_KEY_ESCAPE)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}
