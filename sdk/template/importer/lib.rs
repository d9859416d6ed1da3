//! The task my_importer: it opens a file format, so that `--add FILE.palette` and dropping such a
//! file on the viewer make a task of it. A palette is colours such as #ff8000, one on each line, and
//! the picture's shades from dark to light are mapped to them.
use gobo::sys::*;
use gobo::*;

const FILE: u32 = 0;
const STRENGTH: u32 = 1;

const PARAMS: [Param; 2] = [
    Param::new(GOBO_PARAM_FILE, "file", "", "A palette; without one, that of the plugin"),
    Param::new(GOBO_PARAM_FLOAT, "strength", "1", "How much of it to apply").range(0.0, 1.0),
];

struct Palette {
    colors: Resource,
}

fn parse_color(line: &str) -> Option<u32> {
    let digits = line.strip_prefix('#')?;
    let is_color = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    u32::from_str_radix(digits, 16).ok().filter(|_| is_color)
}

impl TaskType for Palette {
    type Build = ();
    const OPENS: &'static [&'static str] = &[".palette"];

    /// Once, and again whenever the file changes: reads it into a buffer.
    fn init(task: &Task) -> Result<Self> {
        let mut path = task.text(FILE);
        if path.is_empty() {
            path = task.beside("my_importer.palette");
        }
        let text = String::from_utf8_lossy(task.read_file(&path)?);
        let mut colors = Vec::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim)) {
            if !line.is_empty() {
                let why = || format!("{path}:{number}: expected a colour such as #ff8000");
                colors.push(parse_color(line).ok_or_else(why)?);
            }
        }
        if colors.is_empty() {
            return Err(format!("{path} has no colours").into());
        }
        Ok(Palette { colors: task.create_buffer("colors", &colors) })
    }

    /// At every build: says what the pass reads and writes.
    fn record(&self, task: &Task) -> Result<()> {
        let pass = task.effect_record(shader!("importer.comp"));
        task.read(pass, 2, self.colors);
        Ok(())
    }

    /// In every frame: hands the parameters to the shader, and runs it.
    fn execute(&self, _build: &mut (), task: &Task, cmd: &Cmd, _id: u32) -> Result<()> {
        cmd.push(&task.float(STRENGTH));
        task.effect_dispatch(cmd);
        Ok(())
    }
}

plugin!(Plugin {
    name: "my_importer",
    version: env!("GOBO_PROJECT_VERSION"),
    author: "Your name",
    license: "Your licence",
    url: "https://example.com",
    types: vec![Type::new::<Palette>("my_importer", "Maps shades to a palette", &EFFECT_PORTS, &PARAMS)
        .stage(GOBO_STAGE_AFTER_TONEMAP, 0)],
    required_extensions: &[GOBO_EXT_FILES],
    ..Default::default()
});
