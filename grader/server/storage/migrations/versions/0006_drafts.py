"""Drafts, and what tells new work from work that was handed in before."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("submissions", sa.Column("digest", sa.Text))
    op.add_column("contents", sa.Column("uploaded_answers", sa.JSON))
    op.add_column("contents", sa.Column("draws", sa.JSON))
    op.create_table(
        "draft_fields",
        sa.Column("activity_id", sa.Integer, sa.ForeignKey("activities.id"), primary_key=True),
        sa.Column("member_id", sa.Integer, sa.ForeignKey("members.id"), primary_key=True),
        sa.Column("field", sa.Text, primary_key=True),
        sa.Column("text", sa.Text),
        sa.Column("other_text", sa.Text),
        sa.Column("page", sa.Text, nullable=False),
        sa.Column("typed_at", sa.DateTime, nullable=False),
        sa.Column("saved_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "draft_files",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("activity_id", sa.Integer, sa.ForeignKey("activities.id"), nullable=False),
        sa.Column("member_id", sa.Integer, sa.ForeignKey("members.id"), nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_index(
        "ix_draft_files_activity_id_member_id", "draft_files", ["activity_id", "member_id"]
    )
