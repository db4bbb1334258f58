"""Lets bodies slide and roll over flush pieces and flat meshes as they do over one box.

Bullet collides a body with each piece and each triangle alone, so the body catches on edges that lie inside a flat
surface. These are known as ghost collisions. Here, a body on such a surface collides with a proxy box of its own, whose
face lies in the surface, and not with the pieces. The pieces stay as they are for every query.
"""
