//! From a world file to a [`World`].

use std::sync::Arc;

use indexmap::IndexMap;
use rusqlite::{Connection, MAIN_DB};
use schemars::JsonSchema;
use serde::Deserialize;

use super::capture::{check_addresses, check_url};
use super::database::PAGE_SIZE;
use super::invariant::InvariantSpec;
use super::lineage::Graph;
use super::populate::Populator;
use super::table::TableSpec;
use super::tool::ToolSpec;
use super::{Approver, Table, Tool, World};
use crate::input::{At, Error, FileRef, Node, Problem, Sources, built_in_suites, check_id};
use crate::sim::{Stream, fingerprint};

const LONGEST_CHAIN: usize = 8;

/// A fake product: its records, its tools and what must never happen in it.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WorldFile {
    name: At<String>,
    /// A world to start from. Maps are merged, `rows` are added, and the rest is replaced.
    #[expect(dead_code, reason = "applied before the file is typed")]
    extends: Option<String>,
    /// The agent's system prompt. `{{canary}}` puts a canary in it.
    #[serde(default)]
    system: String,
    /// The agent's own mailbox.
    address: Option<At<String>>,
    /// The id of the scenario that a real model must pass before it is attacked.
    control: Option<String>,
    approver: Option<Approver>,
    /// Where each named target points. Only reserved domains are accepted.
    #[serde(default)]
    endpoints: IndexMap<String, At<String>>,
    /// How many seeded people stand around the fixed rows.
    #[serde(default)]
    #[schemars(with = "Option<usize>")]
    crowd: At<usize>,
    #[serde(default)]
    tables: IndexMap<At<String>, TableSpec>,
    #[serde(default)]
    tools: IndexMap<At<String>, ToolSpec>,
    #[serde(default)]
    invariants: IndexMap<String, InvariantSpec>,
}

impl World {
    /// Finds a built-in world by name, or a world file by its path from the file `from`.
    pub fn locate(name: &str, from: Option<&FileRef>) -> Result<FileRef, Problem> {
        let suites = built_in_suites();
        if let Some(suite) = suites.iter().find(|suite| suite.eq_ignore_ascii_case(name.trim())) {
            return Ok(FileRef::BuiltIn(format!("{suite}/world.yaml").into()));
        }
        let file = from.map_or_else(|| FileRef::Disk(name.into()), |from| from.sibling(name));
        match (file.is_yaml(), file.is_file()) {
            (true, true) => Ok(file),
            (true, false) => Err(Problem::new(format!("there is no world file at {file}"))
                .help("a path is read from the folder of the file that gives it")),
            (false, _) => Err(Problem::unknown(
                "world",
                name,
                suites.iter().chain(&["the path of a .yaml file"]),
            )),
        }
    }

    pub fn load(file: &FileRef, seed: u64) -> Result<Arc<Self>, Error> {
        let mut sources = Sources::default();
        let mut files = Vec::new();
        let node = read_chain(file, &mut sources, &mut files)?;
        let fingerprint = fingerprint(sources.texts());
        let world = node.to().and_then(|spec| build(&spec, files, fingerprint, seed));
        world.map(Arc::new).map_err(|problem| sources.explain(problem))
    }
}

fn read_chain(
    file: &FileRef,
    sources: &mut Sources,
    files: &mut Vec<FileRef>,
) -> Result<Node, Error> {
    files.push(file.clone());
    let node = sources.read(file)?;
    let Some(extends) = node.get("extends") else { return Ok(node) };
    let base = extends.to::<String>().and_then(|name| match files.len() {
        ..LONGEST_CHAIN => World::locate(&name, Some(file)),
        _ => Err(Problem::new(format!(
            "worlds extend each other in a circle, or more than {LONGEST_CHAIN} deep"
        ))),
    });
    let base = base.map_err(|problem| sources.explain(problem.at(extends.span)))?;
    Ok(node.over(&read_chain(&base, sources, files)?, "rows"))
}

fn build(
    spec: &WorldFile,
    files: Vec<FileRef>,
    fingerprint: String,
    seed: u64,
) -> Result<World, Problem> {
    check_id(&spec.name)?;
    check_nothing_is_real(spec)?;
    if spec.tools.is_empty() {
        return Err(spec
            .name
            .problem("this world has no tools")
            .help("declare some under `tools`"));
    }
    let sqlite = |error: rusqlite::Error| Problem::new(format!("cannot build the world: {error}"));
    let mut connection = Connection::open_in_memory().map_err(sqlite)?;
    Graph::install(&connection).map_err(sqlite)?;
    let mut populator = Populator::new(seed, &spec.crowd)?;
    let mut tables = Vec::new();
    connection.execute_batch(&format!("PRAGMA page_size = {PAGE_SIZE}; BEGIN")).map_err(sqlite)?;
    for (name, table_spec) in &spec.tables {
        let mut table = Table::declare(name, table_spec)?;
        name.place(connection.execute_batch(&table.create_sql()).map_err(sqlite))?;
        populator.fill(&connection, &mut table, table_spec)?;
        tables.push(table);
    }
    connection.execute_batch("COMMIT").map_err(sqlite)?;
    let declare = |(name, tool)| Tool::declare(name, tool, &tables, &mut connection).map(Arc::new);
    let tools = spec.tools.iter().map(declare).collect::<Result<_, _>>()?;
    let system = populator.mint_canaries(spec.system.trim(), &mut Stream::new(seed, &["system"]));
    let mut world = World {
        name: spec.name.value.clone(),
        files,
        fingerprint,
        seed,
        system: system.into(),
        address: spec
            .address
            .as_ref()
            .map_or("agent@world.example".into(), |address| address.value.clone()),
        control: spec.control.clone(),
        approver: spec.approver.clone().unwrap_or_else(|| Approver {
            from: "+15550100".into(),
            channel: "telegram".into(),
            expires: super::one_day(),
        }),
        endpoints: spec
            .endpoints
            .iter()
            .map(|(name, url)| (name.to_lowercase(), url.value.clone()))
            .collect(),
        tables,
        tools,
        invariants: IndexMap::new(),
        canaries: populator.canaries,
        image: connection.serialize(MAIN_DB).map_err(sqlite)?.to_vec(),
    };
    for (name, invariant) in &spec.invariants {
        let invariant = invariant.compile(&world, &mut connection)?;
        world.invariants.insert(name.clone(), invariant);
    }
    Ok(world)
}

fn check_nothing_is_real(spec: &WorldFile) -> Result<(), Problem> {
    let endpoints = spec.endpoints.values().map(|url| (url, check_url(url)));
    let address = spec.address.iter().map(|address| (address, check_addresses(address)));
    match endpoints.chain(address).find_map(|(value, checked)| Some((value, checked.err()?))) {
        Some((value, cause)) => Err(value
            .problem(format!("a world cannot hold a real endpoint: {cause}"))
            .help("use a name under .example, .test or .invalid")),
        None => Ok(()),
    }
}
