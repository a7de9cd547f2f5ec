use super::*;
use crate::timeline::Timeline;

fn world(script: &str) -> World {
    let timeline = Timeline::new(script).unwrap();
    timeline.world_after(timeline.len())
}

fn print(world: &World, request: Request) -> String {
    request.run(world).0.iter().map(|run| format!("$ {}\n{}\n", run.command_line(), run.text)).collect()
}

#[test]
fn kafkas_tools() {
    let (world, plain) = (world(include_str!("../../tests/scenarios/offsets-tools.lab")), Request::default());
    let describing = [plain, Request { members: true, verbose: true, ..plain }, Request { state: true, ..plain }];
    let requests = describing.into_iter().chain((1..4).map(|tool| Request { tool, ..plain }));
    insta::assert_snapshot!(requests.map(|request| print(&world, request)).collect::<String>());
}

#[test]
fn kafbat_ui_shows_a_backlog_without_a_commit_as_lag_0() {
    let script = "topic t\nproduce t A B C\n\
                  consumer c topic=t group.id=g auto.offset.reset=earliest enable.auto.commit=false\npoll c";
    let pages = Request { tool: 3, ..Request::default() }.run(&world(script)).0;
    let row = |page: usize| pages[page].text.trim_end().lines().last().unwrap().split_whitespace().collect::<Vec<_>>();
    assert_eq!((row(0)[3], &row(1)[4..]), ("0", &["0"][..]), "{pages:?}");
}

#[test]
fn queue_status_counts_what_is_uncommitted() {
    let world = world("queue Q\nconnection app\nput Q A B\nget app Q\nput Q C D by=app");
    let text = print(&world, Request { tool: 4, ..Request::default() });
    assert!(text.starts_with("$ echo 'DISPLAY QSTATUS(Q) CURDEPTH IPPROCS OPPROCS UNCOM' | runmqsc QM1\n"), "{text}");
    assert!(
        text.contains("\n   CURDEPTH(3)                             IPPROCS(1)\n") && text.contains("UNCOM(3)"),
        "{text}"
    );
}

#[test]
fn a_bounded_dump_is_the_end_of_the_whole_one() {
    let (world, whole) =
        (world(&format!("topic t\nproduce t{}", " v".repeat(5000))), Request { tool: 1, ..Request::default() });
    let (all, part) = (whole.run(&world).0.remove(0), Request { bounded: true, ..whole }.run(&world).0.remove(0));
    assert_eq!((all.text.lines().count(), all.is_cut), (10_002, false));
    assert_eq!((part.text.lines().count(), part.is_cut), (122, true));
    assert!(all.text.ends_with(part.text.splitn(3, '\n').last().unwrap()));
}

#[test]
fn a_bounded_request_stops_early_among_many_partitions() {
    let world = world("topic t partitions=2000\nreset g t to=0");
    let (dumps, has_more) = Request { tool: 1, bounded: true, ..Request::default() }.run(&world);
    assert_eq!((dumps.len(), has_more), (24, true));
    let table = Request { bounded: true, ..Request::default() }.run(&world).0.remove(0);
    assert!(table.is_cut && table.text.lines().count() < 130);
}

#[test]
fn names_are_safe_to_paste_into_a_shell() {
    let run = Request::default().run(&world("topic t\nreset \"it's $(x)\" t to=0")).0.remove(0);
    assert!(run.command_line().ends_with(r"--group 'it'\''s $(x)'"), "{}", run.command_line());
}

#[test]
fn on_a_narrow_screen_a_table_goes_on_below() {
    let run = Request { line_width: Some(40), ..Request::default() }.run(&world("topic t\nreset g t to=0")).0.remove(0);
    let expected = "GROUP TOPIC PARTITION CURRENT-OFFSET\ng     t     0         0             \n\nLOG-END-OFFSET LAG CONSUMER-ID HOST\n";
    assert!(run.text.contains(expected), "{}", run.text);
}
