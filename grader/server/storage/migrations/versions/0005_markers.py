"""Who marks what, and what the statistics and the grade table need of each standing."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("marks", sa.Column("marker", sa.Text, nullable=False, server_default=""))
    op.add_column("standings", sa.Column("shown_id", sa.Integer))
    op.add_column("standings", sa.Column("outcome", sa.Text))
    op.add_column("standings", sa.Column("cells", sa.Text))
    # An upload that could not be graded used to leave no standing.
    op.execute(
        "INSERT INTO standings "
        "(activity_id, member_id, launched, extra_attempts, comment, unmarked) "
        "SELECT activity_id, member_id, false, 0, '', '[]' FROM submissions WHERE NOT EXISTS "
        "(SELECT 1 FROM standings WHERE standings.activity_id = submissions.activity_id "
        "AND standings.member_id = submissions.member_id) GROUP BY activity_id, member_id"
    )
    op.create_table(
        "claims",
        sa.Column("session", sa.Text, primary_key=True),
        sa.Column("marker", sa.Text, nullable=False),
        sa.Column("submission_id", sa.Integer, sa.ForeignKey("submissions.id"), nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
    )
