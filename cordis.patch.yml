- insert:
    - id: skill-desk
      name: dsh-skill-desk
