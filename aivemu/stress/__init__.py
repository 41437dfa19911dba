"""Campaigns that hunt sync and workspace bugs, prove that they can find them, and replay them. See docs/stress.md."""

from aivemu.stress.campaigns import campaign, replay, run_atk
from aivemu.stress.draws import Draw
from aivemu.stress.kernels import Kernel
from aivemu.stress.mutation import mutate
from aivemu.stress.report import CampaignError, Report
from aivemu.stress.session import Interrupted

__all__ = ["CampaignError", "Draw", "Interrupted", "Kernel", "Report", "campaign", "mutate", "replay", "run_atk"]
