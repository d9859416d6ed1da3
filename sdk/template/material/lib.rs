//! The task my_material: it shades chosen objects with a material of its own, lit like any other.
//! It draws them again, over what the scene pass has drawn. To shade only once, put it
//! in a graph file with no target, and wire "output_material" to an object_renderer's "material".
use gobo::sys::*;
use gobo::*;

const TARGET: u32 = 0;
const OUTPUT: u32 = 1;
const OUTPUT_MATERIAL: u32 = 2;

const PORTS: [Port; 3] = [
    Port {
        flags: GOBO_PORT_OPTIONAL,
        formats: GOBO_FORMATS_COLOR,
        ..Port::input("target", "The lit scene")
    },
    Port { flags: GOBO_PORT_OUTPUT | GOBO_PORT_OPTIONAL, ..Port::input("output", "The target") },
    Port { kind: GOBO_MATERIAL, ..Port::output("output_material", "The material alone") },
];

const OBJECTS: u32 = 0;
const COLOR: u32 = 1;
const SPACING: u32 = 2;

const PARAMS: [Param; 3] = [
    Param::new(
        GOBO_PARAM_STRING,
        "objects",
        "*",
        "A query for what gets the material, such as Floor* or material=Stone",
    ),
    Param::new(GOBO_PARAM_COLOR, "color", "0.05,0.3,0.6", "Of the stripes"),
    Param::new(GOBO_PARAM_FLOAT, "spacing", "0.8", "The height from one stripe to the next")
        .range(0.001, 1000.0),
];

struct Stripes;

impl TaskType for Stripes {
    /// The shader's Settings, which are read at each draw.
    type Build = Kept<[f32; 4]>;

    fn init(_task: &Task) -> Result<Self> {
        Ok(Stripes)
    }

    /// At every build: makes the material, and has a sub-task draw with it.
    fn record(&self, task: &Task) -> Result<Self::Build> {
        let settings = task.keep([0.0; 4])?;
        let material = task.add_material(Material {
            name: "material",
            fragment: shader!("material.frag"),
            globals: GOBO_LIGHTING_GLOBALS,
            outputs: GOBO_SCENE_OUTPUTS,
            push: settings,
        });
        task.resolve(OUTPUT_MATERIAL, material);
        if task.input(TARGET) == 0 {
            return Ok(settings);
        }

        let objects = task.add_list(List {
            name: "objects",
            source: task.find("scene_objects"),
            cameras: &[task.find("view")],
            select: Some(&task.text(OBJECTS)),
            ..Default::default()
        });
        let inputs = [
            ("target", task.input(TARGET)),
            ("depth", task.find("scene_depth")),
            ("objects", objects),
            ("material", material),
        ];
        task.resolve(OUTPUT, task.subtask("draw", "object_renderer", &inputs, &[("draw", "opaque")]));
        Ok(settings)
    }

    /// Before each frame: hands the parameters to the shader.
    fn frame(&self, settings: &mut Self::Build, task: &Task) -> Result<()> {
        let [red, green, blue, _] = task.vector(COLOR);
        settings.set([red, green, blue, task.float(SPACING)]);
        Ok(())
    }
}

// The priority puts it before reflections and ambient occlusion.
plugin!(Plugin {
    name: "my_material",
    version: env!("GOBO_PROJECT_VERSION"),
    author: "Your name",
    license: "Your licence",
    url: "https://example.com",
    types: vec![Type::new::<Stripes>("my_material", "Paints stripes on objects", &PORTS, &PARAMS)
        .stage(GOBO_STAGE_AFTER_OPAQUE, -400)],
    required_extensions: &[GOBO_EXT_SCENE],
    required_plugins: &["object_renderer"],
    ..Default::default()
});
