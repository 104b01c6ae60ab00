"""What an LMS was found to hold, a key to sort and search people by, and the roster's log."""

import sqlalchemy as sa
from alembic import op

from grader.server.storage.columns import sort_key_of

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("deliveries", sa.Column("held", sa.Double))
    for name in ("overwrite", "was_delivered", "announcement_unsure"):
        flag = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column("deliveries", flag)
    op.execute("UPDATE deliveries SET was_delivered = (state = 'delivered')")
    _add_sort_keys()
    op.create_table(
        "roster_changes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("cohort_id", sa.Integer, sa.ForeignKey("cohorts.id"), nullable=False, index=True),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("details", sa.JSON, nullable=False),
    )


def _add_sort_keys() -> None:
    text = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
    op.add_column("members", sa.Column("sort_key", text, nullable=False, server_default=""))
    connection = op.get_bind()
    members = connection.execute(sa.text("SELECT id, name, email, subject FROM members"))
    if keys := [{"id": id, "key": sort_key_of(*texts)} for id, *texts in members]:
        connection.execute(sa.text("UPDATE members SET sort_key = :key WHERE id = :id"), keys)
