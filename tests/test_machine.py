import pytest

from oddslib import machine


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"cpu.max": "100000 100000", "memory.max": "5000000"}),
        (
            "0::/pod/own",
            {
                "pod/cpu.max": "50000 100000",
                "pod/own/cpu.max": "max 100000",
                "pod/memory.max": "5000000",
                "pod/own/memory.max": "max",
            },
        ),
        (
            "4:memory:/docker/1\n2:cpu,cpuacct:/docker/1\n0::/",
            {
                "cpu/cpu.cfs_quota_us": "100000",
                "cpu/cpu.cfs_period_us": "100000",
                "cpu/docker/1/cpu.cfs_quota_us": "-1",
                "cpu/docker/1/cpu.cfs_period_us": "100000",
                "memory/docker/memory.limit_in_bytes": "5000000",
                "memory/docker/1/memory.limit_in_bytes": "9223372036854771712",
            },
        ),
    ],
)
def test_a_containers_limits_count(membership, files, tmp_path, monkeypatch):
    for name, text in {"cgroup": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(machine, "_PROCESS", tmp_path)
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_cpu_quota", machine._cpu_quota.__wrapped__)
    assert (machine.available_cores(), machine.available_memory()) == (1, 5_000_000)
