"""Each course has its own version of each assignment, which the server fills in as it starts."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "version_files",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "versions",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("files", sa.JSON, nullable=False),
    )
    op.create_table(
        "regrades",
        sa.Column("activity_id", sa.Integer, sa.ForeignKey("activities.id"), primary_key=True),
        sa.Column("batch", sa.Text, nullable=False),
        sa.Column("version", sa.Text, sa.ForeignKey("versions.digest"), nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("newest_submission", sa.Integer, nullable=False),
        sa.Column("never_lower", sa.Boolean, nullable=False),
    )
    op.add_column("activities", sa.Column("version", sa.Text))
    # Nothing records which files an open preview was made with, so it must be made again.
    op.execute("DELETE FROM trials")
