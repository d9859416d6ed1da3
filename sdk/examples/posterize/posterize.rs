//! An effect in Rust, with the SDK's crate and no C.
use gobo::sys::*;
use gobo::*;

const LEVELS: u32 = 0;

const PARAMS: [Param; 1] =
    [Param::new(GOBO_PARAM_INT, "levels", "6", "How many values each channel keeps").range(2.0, 256.0)];

struct Posterize;

impl TaskType for Posterize {
    type Build = ();

    fn init(_task: &Task) -> Result<Self> {
        Ok(Posterize)
    }

    fn record(&self, task: &Task) -> Result<()> {
        task.effect_record(shader!("posterize.comp"));
        Ok(())
    }

    fn execute(&self, _build: &mut (), task: &Task, cmd: &Cmd, _id: u32) -> Result<()> {
        cmd.push(&((task.int(LEVELS) - 1) as f32));
        task.effect_dispatch(cmd);
        Ok(())
    }
}

plugin!(Plugin {
    name: "posterize",
    version: "1.0",
    types: vec![Type::new::<Posterize>("posterize", "Leaves only a few shades", &EFFECT_PORTS, &PARAMS)
        .stage(GOBO_STAGE_AFTER_TONEMAP, 0)],
    ..Default::default()
});
