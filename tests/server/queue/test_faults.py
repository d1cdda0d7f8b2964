from tests.server.queue.faults import Drill


def test_nothing_is_lost_when_everything_fails_in_turn(postgres, tmp_path):
    with Drill(postgres, tmp_path, submissions=24, seed=1, env={"JUDGE_WORKER_TIMEOUT": "4"}) as drill:
        drill.open()
        drill.play(["kill_worker", "pause_worker", "restart_web", "restart_database"])

        assert {kind: found for kind, found in drill.faults().items() if found} == {}
        assert len(drill.sent) >= 24
        assert drill.query("SELECT 1 FROM server_judgement WHERE attempt > 1")
        for worker in drill.everyone:
            assert "Traceback" not in worker.log, worker.log
