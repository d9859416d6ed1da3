//! The task my_effect: it turns the picture into shades of one colour.
use gobo::sys::*;
use gobo::*;

// The parameters' places in their table.
const TINT: u32 = 0;
const STRENGTH: u32 = 1;

const PARAMS: [Param; 2] = [
    Param::new(GOBO_PARAM_COLOR, "tint", "1,0.7,0.4", "What white becomes"),
    Param::new(GOBO_PARAM_FLOAT, "strength", "0.8", "How much to tint").range(0.0, 1.0),
];

struct Tint;

impl TaskType for Tint {
    type Build = ();

    fn init(_task: &Task) -> Result<Self> {
        Ok(Tint)
    }

    /// At every build: says what the pass reads and writes.
    fn record(&self, task: &Task) -> Result<()> {
        task.effect_record(shader!("effect.comp"));
        Ok(())
    }

    /// In every frame: hands the parameters to the shader, and runs it.
    fn execute(&self, _build: &mut (), task: &Task, cmd: &Cmd, _id: u32) -> Result<()> {
        let [red, green, blue, _] = task.vector(TINT);
        cmd.push(&[red, green, blue, task.float(STRENGTH)]);
        task.effect_dispatch(cmd);
        Ok(())
    }
}

plugin!(Plugin {
    name: "my_effect",
    version: env!("GOBO_PROJECT_VERSION"),
    author: "Your name",
    license: "Your licence",
    url: "https://example.com",
    types: vec![Type::new::<Tint>("my_effect", "Tints the picture", &EFFECT_PORTS, &PARAMS)
        .stage(GOBO_STAGE_AFTER_TONEMAP, 0)],
    ..Default::default()
});
