"""The term: what it needs of each grade record, excused work, and its settings with their log."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "term_entries",
        sa.Column("activity_id", sa.Integer, sa.ForeignKey("activities.id"), primary_key=True),
        sa.Column("member_id", sa.Integer, sa.ForeignKey("members.id"), primary_key=True),
        sa.Column("summary", sa.Text),
        sa.Column("shares", sa.Text),
        sa.Column("excuse", sa.Text),
        sqlite_with_rowid=False,
    )
    op.execute(
        "INSERT INTO term_entries (activity_id, member_id) "
        "SELECT activity_id, member_id FROM standings"
    )
    op.create_table(
        "term_changes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("cohort_id", sa.Integer, sa.ForeignKey("cohorts.id"), nullable=False, index=True),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("settings", sa.Text),
    )
