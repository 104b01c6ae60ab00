"""Appeals, and what the marking pages need of each standing."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("standings", sa.Column("answers", sa.Text))
    op.add_column("activities", sa.Column("appeals_open", sa.DateTime))
    op.add_column("activities", sa.Column("appeals_close", sa.DateTime))
    op.create_table(
        "appeals",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("activity_id", sa.Integer, sa.ForeignKey("activities.id"), nullable=False),
        sa.Column("member_id", sa.Integer, sa.ForeignKey("members.id"), nullable=False),
        sa.Column("submission_id", sa.Integer, sa.ForeignKey("submissions.id"), nullable=False),
        sa.Column("item", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("reply", sa.Text, nullable=False),
        sa.Column("replied_by", sa.Text, nullable=False),
        sa.Column("replied_at", sa.DateTime),
        sa.Column("before", sa.Double),
        sa.Column("after", sa.Double),
        sa.Column("out_of", sa.Double),
        sa.UniqueConstraint("submission_id", "item"),
    )
    op.create_index("ix_appeals_activity_id_member_id", "appeals", ["activity_id", "member_id"])
