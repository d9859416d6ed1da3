#include "compiler.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <sstream>

namespace
{

constexpr int DEFAULT_VERSION = 450;
constexpr auto RULES = EShMessages(EShMsgSpvRules | EShMsgVulkanRules | EShMsgSuppressWarnings);
constexpr const char *PREAMBLE = "#extension GL_GOOGLE_cpp_style_line_directive : enable\n";

struct process {
    process()
    {
        glslang::InitializeProcess();
    }
    ~process()
    {
        glslang::FinalizeProcess();
    }
};

/* Keeps the lines of glslang's log that say what is wrong, without its prefix and its summary. */
outcome failure(const char *log)
{
    const std::string prefix = "ERROR: ";
    outcome result;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (line.rfind(prefix, 0) != 0 || line.find("compilation terminated") != line.npos ||
            line.find("No code generated") != line.npos)
            continue;
        if (size_t nothing = line.find("'' : "); nothing != line.npos)
            line.erase(nothing, line.find_first_not_of(' ', nothing + 4) - nothing);
        line.erase(line.find_last_not_of(' ') + 1);
        result.bytes += line.substr(prefix.size()) + '\n';
    }
    return result;
}

} // namespace

outcome run_compiler(const gobo_glsl_job &job)
{
    /* A run that finds every shader in the cache never pays for this. */
    static const process started;

    EShLanguage stage = job.stage == GOBO_GLSL_VERTEX     ? EShLangVertex
                        : job.stage == GOBO_GLSL_FRAGMENT ? EShLangFragment
                                                          : EShLangCompute;
    glslang::TShader shader(stage);
    shader.setStrings(&job.text, 1);
    shader.setPreamble(PREAMBLE);
    shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);

    if (job.flags & GOBO_GLSL_PREPROCESS) {
        outcome result;
        glslang::TShader::ForbidIncluder includer;
        result.ok = shader.preprocess(GetDefaultResources(), DEFAULT_VERSION, ENoProfile, false,
                                      false, RULES, &result.bytes, includer);
        return result.ok ? result : failure(shader.getInfoLog());
    }
    if (!shader.parse(GetDefaultResources(), DEFAULT_VERSION, false, RULES))
        return failure(shader.getInfoLog());
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(RULES))
        return failure(program.getInfoLog());

    std::vector<unsigned int> words;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words);
    return {true, {reinterpret_cast<const char *>(words.data()), words.size() * sizeof words[0]}};
}

std::string compiler_version()
{
    glslang::Version version = glslang::GetVersion();
    return "1 glslang " + std::to_string(version.major) + '.' + std::to_string(version.minor) +
           '.' + std::to_string(version.patch) + version.flavor;
}
