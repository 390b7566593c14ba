BEGIN TRANSACTION;
CREATE TABLE accounts (
	name TEXT NOT NULL, 
	role TEXT NOT NULL, 
	enabled BOOLEAN NOT NULL, 
	password_hash TEXT, 
	PRIMARY KEY (name)
);
INSERT INTO "accounts" VALUES('ada','admin',1,'$argon2id$v=19$m=65536,t=3,p=4$gJkbVXpnqP79hyS4WCQF5w$Hfyd/NF4H1N8MRdsI0s2Ax6QAyFbUBsv494m4J4y5KI');
INSERT INTO "accounts" VALUES('portal','intake',1,NULL);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE assessments (
	case_id TEXT NOT NULL, 
	model_version TEXT NOT NULL, 
	revision INTEGER NOT NULL, 
	assessed_at DATETIME NOT NULL, 
	in_shadow BOOLEAN NOT NULL, 
	findings JSON NOT NULL, 
	bcc_rule BOOLEAN, 
	patterns JSON, 
	risk JSON, 
	own_priority TEXT NOT NULL, 
	priority TEXT NOT NULL, 
	explanation TEXT NOT NULL, 
	PRIMARY KEY (case_id, revision, model_version), 
	FOREIGN KEY(case_id) REFERENCES cases (case_id) ON DELETE CASCADE, 
	FOREIGN KEY(model_version) REFERENCES models (version)
);
INSERT INTO "assessments" VALUES('marked','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.017384, "melanoma": 0.081036, "scc": 0.001075, "scc_in_situ": 0.013302, "other_malignant": 0.000264, "actinic_keratosis": 0.018608, "benign_keratosis": 0.028073, "dermatofibroma": 0.00068, "inflammatory": 0.001458, "nevus": 0.835732, "vascular": 0.001231, "other_benign": 0.001157}, "patterns": {"pigment_network": 0.496887, "ulceration": 0.010537, "ovoid_nests": 0.00456, "blue_gray_globules": 0.009963, "maple_leaf": 0.005836, "spoke_wheel": 0.003275, "arborizing_telangiectasia": 0.011632}, "evidence": {}, "colours": {"#c19da0": 0.29, "#dc8f6d": 0.22, "#946143": 0.19, "#9c7674": 0.15, "#c47c7d": 0.12}, "outline": [], "outline_supplied": false, "measurements": null}], "risk": {"bcc": {"probability": 0.009189, "threshold": 0.281918}, "melanoma": {"probability": 0.094847, "threshold": 0.1}, "scc": {"probability": 0.000549, "threshold": 0.228439}, "scc_in_situ": {"probability": 0.009237, "threshold": 0.107501}, "other_malignant": {"probability": 0.000113, "threshold": 0.1}, "malignant": {"probability": 0.113934, "threshold": 0.073119}}, "patterns": {"pigment_network": {"probability": 0.496887, "threshold": 0.58}, "ulceration": {"probability": 0.010537, "threshold": 0.45}, "ovoid_nests": {"probability": 0.00456, "threshold": 0.6}, "blue_gray_globules": {"probability": 0.009963, "threshold": 0.38}, "maple_leaf": {"probability": 0.005836, "threshold": 0.53}, "spoke_wheel": {"probability": 0.003275, "threshold": 0.54}, "arborizing_telangiectasia": {"probability": 0.011632, "threshold": 0.16}}}',0,'{"pigment_network": {"probability": 0.496887, "present": false}, "ulceration": {"probability": 0.010537, "present": false}, "ovoid_nests": {"probability": 0.00456, "present": false}, "blue_gray_globules": {"probability": 0.009963, "present": false}, "maple_leaf": {"probability": 0.005836, "present": false}, "spoke_wheel": {"probability": 0.003275, "present": false}, "arborizing_telangiectasia": {"probability": 0.011632, "present": false}}','{"bcc": 0.009189, "melanoma": 0.094847, "scc": 0.000549, "scc_in_situ": 0.009237, "other_malignant": 0.000113, "malignant": 0.113934}','urgent','urgent','Urgent: the referrer marked it urgent. Also: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO "assessments" VALUES('urgent','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.017307, "melanoma": 0.193833, "scc": 0.00204, "scc_in_situ": 0.016409, "other_malignant": 0.000334, "actinic_keratosis": 0.006534, "benign_keratosis": 0.016634, "dermatofibroma": 0.001042, "inflammatory": 0.001755, "nevus": 0.712577, "vascular": 0.023544, "other_benign": 0.007991}, "patterns": {"pigment_network": 0.236689, "ulceration": 0.04208, "ovoid_nests": 0.027774, "blue_gray_globules": 0.010316, "maple_leaf": 0.015617, "spoke_wheel": 0.004339, "arborizing_telangiectasia": 0.029281}, "evidence": {}, "colours": {"#7d4837": 0.22, "#946143": 0.21, "#673e40": 0.18, "#9c7674": 0.09, "#2c232b": 0.06, "#3e1a1d": 0.06, "#665f6c": 0.06}, "outline": [], "outline_supplied": false, "measurements": null}], "risk": {"bcc": {"probability": 0.015909, "threshold": 0.281918}, "melanoma": {"probability": 0.218563, "threshold": 0.1}, "scc": {"probability": 0.002023, "threshold": 0.228439}, "scc_in_situ": {"probability": 0.015635, "threshold": 0.107501}, "other_malignant": {"probability": 0.000212, "threshold": 0.1}, "malignant": {"probability": 0.252342, "threshold": 0.073119}}, "patterns": {"pigment_network": {"probability": 0.236689, "threshold": 0.58}, "ulceration": {"probability": 0.04208, "threshold": 0.45}, "ovoid_nests": {"probability": 0.027774, "threshold": 0.6}, "blue_gray_globules": {"probability": 0.010316, "threshold": 0.38}, "maple_leaf": {"probability": 0.015617, "threshold": 0.53}, "spoke_wheel": {"probability": 0.004339, "threshold": 0.54}, "arborizing_telangiectasia": {"probability": 0.029281, "threshold": 0.16}}}',0,'{"pigment_network": {"probability": 0.236689, "present": false}, "ulceration": {"probability": 0.04208, "present": false}, "ovoid_nests": {"probability": 0.027774, "present": false}, "blue_gray_globules": {"probability": 0.010316, "present": false}, "maple_leaf": {"probability": 0.015617, "present": false}, "spoke_wheel": {"probability": 0.004339, "present": false}, "arborizing_telangiectasia": {"probability": 0.029281, "present": false}}','{"bcc": 0.015909, "melanoma": 0.218563, "scc": 0.002023, "scc_in_situ": 0.015635, "other_malignant": 0.000212, "malignant": 0.252342}','urgent','urgent','Urgent: melanoma cannot be ruled out (risk 22%, threshold 10%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO "assessments" VALUES('nose','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.985187, "melanoma": 0.000826, "scc": 0.000492, "scc_in_situ": 0.000569, "other_malignant": 0.002354, "actinic_keratosis": 9e-05, "benign_keratosis": 0.001468, "dermatofibroma": 0.000619, "inflammatory": 0.001376, "nevus": 0.003986, "vascular": 0.0004, "other_benign": 0.002632}, "patterns": {"pigment_network": 0.001153, "ulceration": 0.028024, "ovoid_nests": 0.437272, "blue_gray_globules": 0.543906, "maple_leaf": 0.005945, "spoke_wheel": 0.001599, "arborizing_telangiectasia": 0.979028}, "evidence": {"blue_gray_globules": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 3, 2, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 12, 13, 1, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 8, 9, 3, 1, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 5, 11, 9, 7, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 1, 5, 13, 97, 108, 46, 3, 0, 0, 0, 0, 0], [0, 0, 0, 0, 1, 4, 18, 60, 255, 26, 3, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 5, 11, 78, 16, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 1, 1, 16, 4, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]], "arborizing_telangiectasia": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 2, 20, 2, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 3, 32, 61, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 1, 8, 25, 12, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 2, 2, 5, 23, 3, 1, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 50, 73, 42, 2, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 19, 3, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 2, 5, 1, 3, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 2, 27, 4, 12, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 3, 255, 6, 3, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 5, 57, 8, 41, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}, "colours": {"#c19da0": 0.57, "#dfc7d2": 0.31}, "outline": [], "outline_supplied": false, "measurements": null}, {"modality": "clinical", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.967435, "melanoma": 0.003133, "scc": 0.001155, "scc_in_situ": 0.00096, "other_malignant": 0.003239, "actinic_keratosis": 0.000206, "benign_keratosis": 0.00218, "dermatofibroma": 0.000915, "inflammatory": 0.001968, "nevus": 0.009969, "vascular": 0.002095, "other_benign": 0.006747}, "patterns": null, "evidence": {}, "colours": {}, "outline": [[0.493, 0.154], [0.515, 0.152], [0.538, 0.152], [0.559, 0.156], [0.578, 0.162], [0.589, 0.178], [0.6, 0.195], [0.609, 0.215], [0.622, 0.229], [0.629, 0.25], [0.63, 0.271], [0.639, 0.291], [0.648, 0.311], [0.657, 0.33], [0.664, 0.352], [0.676, 0.367], [0.685, 0.387], [0.692, 0.408], [0.701, 0.428], [0.708, 0.449], [0.717, 0.469], [0.724, 0.49], [0.721, 0.518], [0.718, 0.545], [0.713, 0.568], [0.705, 0.59], [0.692, 0.604], [0.683, 0.623], [0.667, 0.633], [0.657, 0.65], [0.641, 0.66], [0.625, 0.67], [0.609, 0.68], [0.589, 0.674], [0.569, 0.674], [0.55, 0.68], [0.532, 0.688], [0.515, 0.695], [0.503, 0.711], [0.484, 0.717], [0.462, 0.719], [0.438, 0.719], [0.418, 0.715], [0.402, 0.705], [0.389, 0.691], [0.38, 0.672], [0.372, 0.65], [0.368, 0.625], [0.359, 0.605], [0.348, 0.59], [0.333, 0.578], [0.314, 0.572], [0.301, 0.559], [0.29, 0.549], [0.287, 0.529], [0.284, 0.502], [0.289, 0.477], [0.304, 0.465], [0.311, 0.443], [0.308, 0.416], [0.305, 0.389], [0.311, 0.365], [0.318, 0.344], [0.326, 0.322], [0.331, 0.299], [0.339, 0.277], [0.346, 0.256], [0.358, 0.24], [0.371, 0.227], [0.383, 0.211], [0.402, 0.205], [0.415, 0.191], [0.433, 0.191], [0.449, 0.182], [0.462, 0.168], [0.478, 0.158]], "outline_supplied": false, "measurements": {"svm_margin": 0.81, "notable": {"principal_2_lesion": 91}}}], "risk": {"bcc": {"probability": 0.992912, "threshold": 0.447228}, "melanoma": {"probability": 0.000728, "threshold": 0.1}, "scc": {"probability": 0.000367, "threshold": 0.28946}, "scc_in_situ": {"probability": 0.000427, "threshold": 0.113076}, "other_malignant": {"probability": 0.00081, "threshold": 0.1}, "malignant": {"probability": 0.995243, "threshold": 0.073119}}, "patterns": {"pigment_network": {"probability": 0.001153, "threshold": 0.58}, "ulceration": {"probability": 0.028024, "threshold": 0.45}, "ovoid_nests": {"probability": 0.437272, "threshold": 0.6}, "blue_gray_globules": {"probability": 0.543906, "threshold": 0.38}, "maple_leaf": {"probability": 0.005945, "threshold": 0.53}, "spoke_wheel": {"probability": 0.001599, "threshold": 0.54}, "arborizing_telangiectasia": {"probability": 0.979028, "threshold": 0.16}}}',1,'{"pigment_network": {"probability": 0.001153, "present": false}, "ulceration": {"probability": 0.028024, "present": false}, "ovoid_nests": {"probability": 0.437272, "present": false}, "blue_gray_globules": {"probability": 0.543906, "present": true}, "maple_leaf": {"probability": 0.005945, "present": false}, "spoke_wheel": {"probability": 0.001599, "present": false}, "arborizing_telangiectasia": {"probability": 0.979028, "present": true}}','{"bcc": 0.992912, "melanoma": 0.000728, "scc": 0.000367, "scc_in_situ": 0.000427, "other_malignant": 0.00081, "malignant": 0.995243}','urgent','urgent','Urgent: BCC is suspected (risk >99%, threshold 45%) at a high-risk site (nose). Dermoscopy shows blue-gray globules and arborizing telangiectasia, with no pigment network: the BCC rule is met.');
INSERT INTO "assessments" VALUES('routine','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.008254, "melanoma": 0.043206, "scc": 0.000657, "scc_in_situ": 0.012072, "other_malignant": 0.000105, "actinic_keratosis": 0.014109, "benign_keratosis": 0.033384, "dermatofibroma": 0.000436, "inflammatory": 0.001399, "nevus": 0.884576, "vascular": 0.00115, "other_benign": 0.000652}, "patterns": {"pigment_network": 0.57082, "ulceration": 0.009803, "ovoid_nests": 0.003705, "blue_gray_globules": 0.008977, "maple_leaf": 0.005147, "spoke_wheel": 0.002791, "arborizing_telangiectasia": 0.010613}, "evidence": {}, "colours": {"#c19da0": 0.47, "#946143": 0.15, "#9c7674": 0.13, "#dc8f6d": 0.09, "#c47c7d": 0.09}, "outline": [], "outline_supplied": true, "measurements": null}], "risk": {"bcc": {"probability": 0.003089, "threshold": 0.281918}, "melanoma": {"probability": 0.05183, "threshold": 0.1}, "scc": {"probability": 0.000198, "threshold": 0.228439}, "scc_in_situ": {"probability": 0.003546, "threshold": 0.107501}, "other_malignant": {"probability": 3.9e-05, "threshold": 0.1}, "malignant": {"probability": 0.058702, "threshold": 0.073119}}, "patterns": {"pigment_network": {"probability": 0.57082, "threshold": 0.58}, "ulceration": {"probability": 0.009803, "threshold": 0.45}, "ovoid_nests": {"probability": 0.003705, "threshold": 0.6}, "blue_gray_globules": {"probability": 0.008977, "threshold": 0.38}, "maple_leaf": {"probability": 0.005147, "threshold": 0.53}, "spoke_wheel": {"probability": 0.002791, "threshold": 0.54}, "arborizing_telangiectasia": {"probability": 0.010613, "threshold": 0.16}}}',0,'{"pigment_network": {"probability": 0.57082, "present": false}, "ulceration": {"probability": 0.009803, "present": false}, "ovoid_nests": {"probability": 0.003705, "present": false}, "blue_gray_globules": {"probability": 0.008977, "present": false}, "maple_leaf": {"probability": 0.005147, "present": false}, "spoke_wheel": {"probability": 0.002791, "present": false}, "arborizing_telangiectasia": {"probability": 0.010613, "present": false}}','{"bcc": 0.003089, "melanoma": 0.05183, "scc": 0.000198, "scc_in_situ": 0.003546, "other_malignant": 3.9e-05, "malignant": 0.058702}','routine','routine','Routine: no risk reaches its threshold (any cancer 5.9%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO "assessments" VALUES('child','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": true, "problem": null, "advice": null, "diagnoses": {"bcc": 0.016324, "melanoma": 0.077216, "scc": 0.001248, "scc_in_situ": 0.025867, "other_malignant": 0.00024, "actinic_keratosis": 0.036338, "benign_keratosis": 0.059628, "dermatofibroma": 0.00083, "inflammatory": 0.002232, "nevus": 0.776191, "vascular": 0.002515, "other_benign": 0.00137}, "patterns": {"pigment_network": 0.462789, "ulceration": 0.010859, "ovoid_nests": 0.004058, "blue_gray_globules": 0.008781, "maple_leaf": 0.004986, "spoke_wheel": 0.003401, "arborizing_telangiectasia": 0.010251}, "evidence": {}, "colours": {"#c19da0": 0.34, "#946143": 0.24, "#9c7674": 0.2, "#dc8f6d": 0.1, "#c47c7d": 0.09}, "outline": [], "outline_supplied": false, "measurements": null}], "risk": {"bcc": {"probability": 0.005896, "threshold": 0.281918}, "melanoma": {"probability": 0.090176, "threshold": 0.1}, "scc": {"probability": 0.00039, "threshold": 0.228439}, "scc_in_situ": {"probability": 0.011724, "threshold": 0.107501}, "other_malignant": {"probability": 0.000117, "threshold": 0.1}, "malignant": {"probability": 0.108303, "threshold": 0.073119}}, "patterns": {"pigment_network": {"probability": 0.462789, "threshold": 0.58}, "ulceration": {"probability": 0.010859, "threshold": 0.45}, "ovoid_nests": {"probability": 0.004058, "threshold": 0.6}, "blue_gray_globules": {"probability": 0.008781, "threshold": 0.38}, "maple_leaf": {"probability": 0.004986, "threshold": 0.53}, "spoke_wheel": {"probability": 0.003401, "threshold": 0.54}, "arborizing_telangiectasia": {"probability": 0.010251, "threshold": 0.16}}}',0,'{"pigment_network": {"probability": 0.462789, "present": false}, "ulceration": {"probability": 0.010859, "present": false}, "ovoid_nests": {"probability": 0.004058, "present": false}, "blue_gray_globules": {"probability": 0.008781, "present": false}, "maple_leaf": {"probability": 0.004986, "present": false}, "spoke_wheel": {"probability": 0.003401, "present": false}, "arborizing_telangiectasia": {"probability": 0.010251, "present": false}}','{"bcc": 0.005896, "melanoma": 0.090176, "scc": 0.00039, "scc_in_situ": 0.011724, "other_malignant": 0.000117, "malignant": 0.108303}','soon','soon','Soon: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma; the model has seen few children (age 9). Dermoscopy shows none of the seven patterns: the BCC rule is not met. Image 1 came with no modality and was read as dermoscopy.');
INSERT INTO "assessments" VALUES('damaged','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": false, "problem": "the file is damaged or incomplete", "advice": "Send it again, as the camera''s own JPEG.", "diagnoses": null, "patterns": null, "evidence": {}, "colours": {}, "outline": [], "outline_supplied": false, "measurements": null}], "risk": null, "patterns": null}',NULL,NULL,NULL,'unassessed','unassessed','Unassessed: no image could be assessed. Image 1 (cut-short.jpg) was left out: the file is damaged or incomplete. Send it again, as the camera''s own JPEG. The age ''elderly'' was not understood.');
INSERT INTO "assessments" VALUES('no-image','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [], "risk": null, "patterns": null}',NULL,NULL,NULL,'unassessed','unassessed','Unassessed: no image could be assessed. The referral has no image.');
INSERT INTO "assessments" VALUES('discharged','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.015072, "melanoma": 0.075554, "scc": 0.001154, "scc_in_situ": 0.013886, "other_malignant": 0.000305, "actinic_keratosis": 0.016373, "benign_keratosis": 0.037539, "dermatofibroma": 0.000757, "inflammatory": 0.002669, "nevus": 0.834322, "vascular": 0.001227, "other_benign": 0.001143}, "patterns": {"pigment_network": 0.519285, "ulceration": 0.012739, "ovoid_nests": 0.004156, "blue_gray_globules": 0.011297, "maple_leaf": 0.006232, "spoke_wheel": 0.003738, "arborizing_telangiectasia": 0.012338}, "evidence": {}, "colours": {"#c19da0": 0.28, "#dc8f6d": 0.24, "#946143": 0.19, "#9c7674": 0.15, "#c47c7d": 0.13}, "outline": [], "outline_supplied": false, "measurements": null}], "risk": {"bcc": {"probability": 0.005204, "threshold": 0.281918}, "melanoma": {"probability": 0.088594, "threshold": 0.1}, "scc": {"probability": 0.000355, "threshold": 0.228439}, "scc_in_situ": {"probability": 0.006696, "threshold": 0.107501}, "other_malignant": {"probability": 0.000114, "threshold": 0.1}, "malignant": {"probability": 0.100963, "threshold": 0.073119}}, "patterns": {"pigment_network": {"probability": 0.519285, "threshold": 0.58}, "ulceration": {"probability": 0.012739, "threshold": 0.45}, "ovoid_nests": {"probability": 0.004156, "threshold": 0.6}, "blue_gray_globules": {"probability": 0.011297, "threshold": 0.38}, "maple_leaf": {"probability": 0.006232, "threshold": 0.53}, "spoke_wheel": {"probability": 0.003738, "threshold": 0.54}, "arborizing_telangiectasia": {"probability": 0.012338, "threshold": 0.16}}}',0,'{"pigment_network": {"probability": 0.519285, "present": false}, "ulceration": {"probability": 0.012739, "present": false}, "ovoid_nests": {"probability": 0.004156, "present": false}, "blue_gray_globules": {"probability": 0.011297, "present": false}, "maple_leaf": {"probability": 0.006232, "present": false}, "spoke_wheel": {"probability": 0.003738, "present": false}, "arborizing_telangiectasia": {"probability": 0.012338, "present": false}}','{"bcc": 0.005204, "melanoma": 0.088594, "scc": 0.000355, "scc_in_situ": 0.006696, "other_malignant": 0.000114, "malignant": 0.100963}','soon','soon','Soon: skin cancer cannot be ruled out (risk 10%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO "assessments" VALUES('biopsied','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.010743, "melanoma": 0.165343, "scc": 0.001342, "scc_in_situ": 0.006702, "other_malignant": 0.000266, "actinic_keratosis": 0.004826, "benign_keratosis": 0.009741, "dermatofibroma": 0.000355, "inflammatory": 0.001264, "nevus": 0.785713, "vascular": 0.007345, "other_benign": 0.006359}, "patterns": {"pigment_network": 0.155767, "ulceration": 0.063469, "ovoid_nests": 0.10062, "blue_gray_globules": 0.013045, "maple_leaf": 0.013243, "spoke_wheel": 0.004314, "arborizing_telangiectasia": 0.024806}, "evidence": {}, "colours": {"#946143": 0.21, "#7d4837": 0.2, "#673e40": 0.16, "#9c7674": 0.1, "#2c232b": 0.07, "#665f6c": 0.07, "#3e1a1d": 0.06, "#c19da0": 0.06}, "outline": [], "outline_supplied": false, "measurements": null}], "risk": {"bcc": {"probability": 0.017837, "threshold": 0.281918}, "melanoma": {"probability": 0.217679, "threshold": 0.1}, "scc": {"probability": 0.001245, "threshold": 0.228439}, "scc_in_situ": {"probability": 0.006021, "threshold": 0.107501}, "other_malignant": {"probability": 0.000252, "threshold": 0.1}, "malignant": {"probability": 0.243035, "threshold": 0.073119}}, "patterns": {"pigment_network": {"probability": 0.155767, "threshold": 0.58}, "ulceration": {"probability": 0.063469, "threshold": 0.45}, "ovoid_nests": {"probability": 0.10062, "threshold": 0.6}, "blue_gray_globules": {"probability": 0.013045, "threshold": 0.38}, "maple_leaf": {"probability": 0.013243, "threshold": 0.53}, "spoke_wheel": {"probability": 0.004314, "threshold": 0.54}, "arborizing_telangiectasia": {"probability": 0.024806, "threshold": 0.16}}}',0,'{"pigment_network": {"probability": 0.155767, "present": false}, "ulceration": {"probability": 0.063469, "present": false}, "ovoid_nests": {"probability": 0.10062, "present": false}, "blue_gray_globules": {"probability": 0.013045, "present": false}, "maple_leaf": {"probability": 0.013243, "present": false}, "spoke_wheel": {"probability": 0.004314, "present": false}, "arborizing_telangiectasia": {"probability": 0.024806, "present": false}}','{"bcc": 0.017837, "melanoma": 0.217679, "scc": 0.001245, "scc_in_situ": 0.006021, "other_malignant": 0.000252, "malignant": 0.243035}','urgent','urgent','Urgent: melanoma cannot be ruled out (risk 22%, threshold 10%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO "assessments" VALUES('missed','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.012575, "melanoma": 0.078264, "scc": 0.001108, "scc_in_situ": 0.017847, "other_malignant": 0.000182, "actinic_keratosis": 0.017808, "benign_keratosis": 0.053349, "dermatofibroma": 0.000681, "inflammatory": 0.001669, "nevus": 0.813608, "vascular": 0.001675, "other_benign": 0.001234}, "patterns": {"pigment_network": 0.578363, "ulceration": 0.008508, "ovoid_nests": 0.003916, "blue_gray_globules": 0.009125, "maple_leaf": 0.005099, "spoke_wheel": 0.00258, "arborizing_telangiectasia": 0.011406}, "evidence": {}, "colours": {"#c19da0": 0.32, "#9c7674": 0.23, "#946143": 0.22, "#dc8f6d": 0.1, "#c47c7d": 0.1}, "outline": [], "outline_supplied": false, "measurements": null}], "risk": {"bcc": {"probability": 0.00915, "threshold": 0.281918}, "melanoma": {"probability": 0.091457, "threshold": 0.1}, "scc": {"probability": 0.000379, "threshold": 0.228439}, "scc_in_situ": {"probability": 0.006117, "threshold": 0.107501}, "other_malignant": {"probability": 7.7e-05, "threshold": 0.1}, "malignant": {"probability": 0.10718, "threshold": 0.073119}}, "patterns": {"pigment_network": {"probability": 0.578363, "threshold": 0.58}, "ulceration": {"probability": 0.008508, "threshold": 0.45}, "ovoid_nests": {"probability": 0.003916, "threshold": 0.6}, "blue_gray_globules": {"probability": 0.009125, "threshold": 0.38}, "maple_leaf": {"probability": 0.005099, "threshold": 0.53}, "spoke_wheel": {"probability": 0.00258, "threshold": 0.54}, "arborizing_telangiectasia": {"probability": 0.011406, "threshold": 0.16}}}',0,'{"pigment_network": {"probability": 0.578363, "present": false}, "ulceration": {"probability": 0.008508, "present": false}, "ovoid_nests": {"probability": 0.003916, "present": false}, "blue_gray_globules": {"probability": 0.009125, "present": false}, "maple_leaf": {"probability": 0.005099, "present": false}, "spoke_wheel": {"probability": 0.00258, "present": false}, "arborizing_telangiectasia": {"probability": 0.011406, "present": false}}','{"bcc": 0.00915, "melanoma": 0.091457, "scc": 0.000379, "scc_in_situ": 0.006117, "other_malignant": 7.7e-05, "malignant": 0.10718}','soon','soon','Soon: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO "assessments" VALUES('retake','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.006625, "melanoma": 0.056454, "scc": 0.000763, "scc_in_situ": 0.013833, "other_malignant": 0.000119, "actinic_keratosis": 0.013097, "benign_keratosis": 0.04094, "dermatofibroma": 0.000645, "inflammatory": 0.001615, "nevus": 0.863599, "vascular": 0.001183, "other_benign": 0.001128}, "patterns": {"pigment_network": 0.604971, "ulceration": 0.009298, "ovoid_nests": 0.004013, "blue_gray_globules": 0.011152, "maple_leaf": 0.005942, "spoke_wheel": 0.003204, "arborizing_telangiectasia": 0.012187}, "evidence": {"pigment_network": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 1, 2, 3, 1, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 4, 21, 28, 7, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 2, 24, 60, 64, 38, 3, 1, 0, 0, 0, 0], [0, 0, 0, 0, 1, 4, 52, 109, 123, 27, 7, 1, 0, 0, 0, 0], [0, 0, 0, 0, 1, 7, 108, 255, 137, 44, 8, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 4, 115, 234, 114, 32, 3, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 13, 68, 41, 8, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 2, 7, 5, 2, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}, "colours": {"#c19da0": 0.38, "#9c7674": 0.23, "#946143": 0.21, "#dc8f6d": 0.09, "#c47c7d": 0.08}, "outline": [], "outline_supplied": false, "measurements": null}], "risk": {"bcc": {"probability": 0.003954, "threshold": 0.281918}, "melanoma": {"probability": 0.067025, "threshold": 0.1}, "scc": {"probability": 0.000238, "threshold": 0.228439}, "scc_in_situ": {"probability": 0.004518, "threshold": 0.107501}, "other_malignant": {"probability": 5.4e-05, "threshold": 0.1}, "malignant": {"probability": 0.075789, "threshold": 0.073119}}, "patterns": {"pigment_network": {"probability": 0.604971, "threshold": 0.58}, "ulceration": {"probability": 0.009298, "threshold": 0.45}, "ovoid_nests": {"probability": 0.004013, "threshold": 0.6}, "blue_gray_globules": {"probability": 0.011152, "threshold": 0.38}, "maple_leaf": {"probability": 0.005942, "threshold": 0.53}, "spoke_wheel": {"probability": 0.003204, "threshold": 0.54}, "arborizing_telangiectasia": {"probability": 0.012187, "threshold": 0.16}}}',0,'{"pigment_network": {"probability": 0.604971, "present": true}, "ulceration": {"probability": 0.009298, "present": false}, "ovoid_nests": {"probability": 0.004013, "present": false}, "blue_gray_globules": {"probability": 0.011152, "present": false}, "maple_leaf": {"probability": 0.005942, "present": false}, "spoke_wheel": {"probability": 0.003204, "present": false}, "arborizing_telangiectasia": {"probability": 0.012187, "present": false}}','{"bcc": 0.003954, "melanoma": 0.067025, "scc": 0.000238, "scc_in_situ": 0.004518, "other_malignant": 5.4e-05, "malignant": 0.075789}','soon','soon','Soon: skin cancer cannot be ruled out (risk 7.6%, threshold 7.3%), chiefly melanoma. Dermoscopy shows a pigment network and no BCC pattern: the BCC rule is not met.');
INSERT INTO "assessments" VALUES('opinion','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.016191, "melanoma": 0.078713, "scc": 0.001386, "scc_in_situ": 0.026055, "other_malignant": 0.00031, "actinic_keratosis": 0.045611, "benign_keratosis": 0.042861, "dermatofibroma": 0.00065, "inflammatory": 0.002263, "nevus": 0.783219, "vascular": 0.001485, "other_benign": 0.001257}, "patterns": {"pigment_network": 0.413527, "ulceration": 0.009886, "ovoid_nests": 0.003772, "blue_gray_globules": 0.009431, "maple_leaf": 0.005084, "spoke_wheel": 0.003403, "arborizing_telangiectasia": 0.010197}, "evidence": {}, "colours": {"#c19da0": 0.32, "#dc8f6d": 0.19, "#9c7674": 0.17, "#946143": 0.17, "#c47c7d": 0.12}, "outline": [], "outline_supplied": false, "measurements": null}], "risk": {"bcc": {"probability": 0.007687, "threshold": 0.281918}, "melanoma": {"probability": 0.092112, "threshold": 0.1}, "scc": {"probability": 0.000428, "threshold": 0.228439}, "scc_in_situ": {"probability": 0.007843, "threshold": 0.107501}, "other_malignant": {"probability": 0.000115, "threshold": 0.1}, "malignant": {"probability": 0.108185, "threshold": 0.073119}}, "patterns": {"pigment_network": {"probability": 0.413527, "threshold": 0.58}, "ulceration": {"probability": 0.009886, "threshold": 0.45}, "ovoid_nests": {"probability": 0.003772, "threshold": 0.6}, "blue_gray_globules": {"probability": 0.009431, "threshold": 0.38}, "maple_leaf": {"probability": 0.005084, "threshold": 0.53}, "spoke_wheel": {"probability": 0.003403, "threshold": 0.54}, "arborizing_telangiectasia": {"probability": 0.010197, "threshold": 0.16}}}',0,'{"pigment_network": {"probability": 0.413527, "present": false}, "ulceration": {"probability": 0.009886, "present": false}, "ovoid_nests": {"probability": 0.003772, "present": false}, "blue_gray_globules": {"probability": 0.009431, "present": false}, "maple_leaf": {"probability": 0.005084, "present": false}, "spoke_wheel": {"probability": 0.003403, "present": false}, "arborizing_telangiectasia": {"probability": 0.010197, "present": false}}','{"bcc": 0.007687, "melanoma": 0.092112, "scc": 0.000428, "scc_in_situ": 0.007843, "other_malignant": 0.000115, "malignant": 0.108185}','soon','soon','Soon: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO "assessments" VALUES('withdrawn','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.017828, "melanoma": 0.059205, "scc": 0.001223, "scc_in_situ": 0.016163, "other_malignant": 0.000196, "actinic_keratosis": 0.016896, "benign_keratosis": 0.038067, "dermatofibroma": 0.000543, "inflammatory": 0.002459, "nevus": 0.844776, "vascular": 0.001513, "other_benign": 0.001131}, "patterns": {"pigment_network": 0.328554, "ulceration": 0.012258, "ovoid_nests": 0.004155, "blue_gray_globules": 0.01038, "maple_leaf": 0.006757, "spoke_wheel": 0.003582, "arborizing_telangiectasia": 0.013291}, "evidence": {}, "colours": {"#c19da0": 0.26, "#dc8f6d": 0.25, "#946143": 0.2, "#9c7674": 0.15, "#c47c7d": 0.12}, "outline": [], "outline_supplied": false, "measurements": null}], "risk": {"bcc": {"probability": 0.006196, "threshold": 0.281918}, "melanoma": {"probability": 0.070016, "threshold": 0.1}, "scc": {"probability": 0.000376, "threshold": 0.228439}, "scc_in_situ": {"probability": 0.006132, "threshold": 0.107501}, "other_malignant": {"probability": 9.6e-05, "threshold": 0.1}, "malignant": {"probability": 0.082816, "threshold": 0.073119}}, "patterns": {"pigment_network": {"probability": 0.328554, "threshold": 0.58}, "ulceration": {"probability": 0.012258, "threshold": 0.45}, "ovoid_nests": {"probability": 0.004155, "threshold": 0.6}, "blue_gray_globules": {"probability": 0.01038, "threshold": 0.38}, "maple_leaf": {"probability": 0.006757, "threshold": 0.53}, "spoke_wheel": {"probability": 0.003582, "threshold": 0.54}, "arborizing_telangiectasia": {"probability": 0.013291, "threshold": 0.16}}}',0,'{"pigment_network": {"probability": 0.328554, "present": false}, "ulceration": {"probability": 0.012258, "present": false}, "ovoid_nests": {"probability": 0.004155, "present": false}, "blue_gray_globules": {"probability": 0.01038, "present": false}, "maple_leaf": {"probability": 0.006757, "present": false}, "spoke_wheel": {"probability": 0.003582, "present": false}, "arborizing_telangiectasia": {"probability": 0.013291, "present": false}}','{"bcc": 0.006196, "melanoma": 0.070016, "scc": 0.000376, "scc_in_situ": 0.006132, "other_malignant": 9.6e-05, "malignant": 0.082816}','soon','soon','Soon: skin cancer cannot be ruled out (risk 8.3%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO "assessments" VALUES('revised','edfbb0546156',1,'2027-01-04 16:01:29.902512',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.01202, "melanoma": 0.11707, "scc": 0.001161, "scc_in_situ": 0.006143, "other_malignant": 9.1e-05, "actinic_keratosis": 0.007567, "benign_keratosis": 0.006053, "dermatofibroma": 0.000444, "inflammatory": 0.000966, "nevus": 0.839434, "vascular": 0.004019, "other_benign": 0.005031}, "patterns": {"pigment_network": 0.252319, "ulceration": 0.048907, "ovoid_nests": 0.032651, "blue_gray_globules": 0.008307, "maple_leaf": 0.009247, "spoke_wheel": 0.002099, "arborizing_telangiectasia": 0.034706}, "evidence": {}, "colours": {"#7d4837": 0.21, "#946143": 0.19, "#673e40": 0.14, "#2c232b": 0.13, "#9c7674": 0.09, "#665f6c": 0.06, "#c19da0": 0.05}, "outline": [], "outline_supplied": false, "measurements": null}], "risk": {"bcc": {"probability": 0.018522, "threshold": 0.281918}, "melanoma": {"probability": 0.153565, "threshold": 0.1}, "scc": {"probability": 0.002048, "threshold": 0.228439}, "scc_in_situ": {"probability": 0.01168, "threshold": 0.107501}, "other_malignant": {"probability": 8.3e-05, "threshold": 0.1}, "malignant": {"probability": 0.185898, "threshold": 0.073119}}, "patterns": {"pigment_network": {"probability": 0.252319, "threshold": 0.58}, "ulceration": {"probability": 0.048907, "threshold": 0.45}, "ovoid_nests": {"probability": 0.032651, "threshold": 0.6}, "blue_gray_globules": {"probability": 0.008307, "threshold": 0.38}, "maple_leaf": {"probability": 0.009247, "threshold": 0.53}, "spoke_wheel": {"probability": 0.002099, "threshold": 0.54}, "arborizing_telangiectasia": {"probability": 0.034706, "threshold": 0.16}}}',0,'{"pigment_network": {"probability": 0.252319, "present": false}, "ulceration": {"probability": 0.048907, "present": false}, "ovoid_nests": {"probability": 0.032651, "present": false}, "blue_gray_globules": {"probability": 0.008307, "present": false}, "maple_leaf": {"probability": 0.009247, "present": false}, "spoke_wheel": {"probability": 0.002099, "present": false}, "arborizing_telangiectasia": {"probability": 0.034706, "present": false}}','{"bcc": 0.018522, "melanoma": 0.153565, "scc": 0.002048, "scc_in_situ": 0.01168, "other_malignant": 8.3e-05, "malignant": 0.185898}','urgent','urgent','Urgent: melanoma cannot be ruled out (risk 15%, threshold 10%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.');
INSERT INTO "assessments" VALUES('nose','5c7bc4f3cc24',1,'2027-01-04 16:01:30.103349',0,'{"images": [{"modality": "dermoscopic", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.999995, "melanoma": 0.0, "scc": 0.0, "scc_in_situ": 0.0, "other_malignant": 0.0, "actinic_keratosis": 0.0, "benign_keratosis": 0.0, "dermatofibroma": 0.0, "inflammatory": 0.0, "nevus": 5e-06, "vascular": 0.0, "other_benign": 0.0}, "patterns": {"pigment_network": 0.008181, "ulceration": 0.0, "ovoid_nests": 0.999964, "blue_gray_globules": 0.997335, "maple_leaf": 0.0, "spoke_wheel": 0.0, "arborizing_telangiectasia": 0.999954}, "evidence": {"ovoid_nests": [[0, 0, 0, 0], [0, 0, 0, 0], [0, 112, 255, 0], [0, 0, 79, 0]], "blue_gray_globules": [[0, 0, 0, 0], [0, 0, 0, 0], [0, 155, 255, 0], [0, 0, 64, 0]], "arborizing_telangiectasia": [[0, 0, 0, 0], [0, 0, 0, 0], [0, 99, 255, 0], [0, 0, 27, 0]]}, "colours": {"#dfadad": 0.81, "#d99399": 0.12}, "outline": [], "outline_supplied": false, "measurements": null}, {"modality": "clinical", "modality_inferred": false, "problem": null, "advice": null, "diagnoses": {"bcc": 0.999232, "melanoma": 0.0, "scc": 0.0, "scc_in_situ": 0.0, "other_malignant": 0.0, "actinic_keratosis": 0.0, "benign_keratosis": 0.0, "dermatofibroma": 0.0, "inflammatory": 0.0, "nevus": 0.000768, "vascular": 0.0, "other_benign": 0.0}, "patterns": null, "evidence": {}, "colours": {}, "outline": [[0.412, 0.336], [0.429, 0.328], [0.453, 0.328], [0.476, 0.328], [0.5, 0.328], [0.524, 0.328], [0.547, 0.328], [0.559, 0.344], [0.582, 0.344], [0.594, 0.359], [0.606, 0.375], [0.618, 0.391], [0.624, 0.414], [0.629, 0.438], [0.635, 0.461], [0.635, 0.492], [0.624, 0.508], [0.624, 0.539], [0.624, 0.57], [0.624, 0.602], [0.612, 0.617], [0.6, 0.633], [0.594, 0.656], [0.582, 0.641], [0.559, 0.641], [0.535, 0.641], [0.512, 0.641], [0.5, 0.656], [0.488, 0.672], [0.465, 0.672], [0.447, 0.664], [0.435, 0.648], [0.418, 0.641], [0.4, 0.633], [0.388, 0.617], [0.376, 0.602], [0.376, 0.57], [0.376, 0.539], [0.376, 0.508], [0.371, 0.484], [0.365, 0.461], [0.376, 0.445], [0.376, 0.414], [0.388, 0.398], [0.394, 0.375], [0.4, 0.352]], "outline_supplied": false, "measurements": null}], "risk": {"bcc": {"probability": 0.999928, "threshold": 0.1}, "melanoma": {"probability": 1e-06, "threshold": 0.1}, "scc": {"probability": 1e-06, "threshold": 0.1}, "scc_in_situ": {"probability": 1e-06, "threshold": 0.1}, "other_malignant": {"probability": 1e-06, "threshold": 0.1}, "malignant": {"probability": 0.999932, "threshold": 0.1}}, "patterns": {"pigment_network": {"probability": 0.008181, "threshold": 0.5}, "ulceration": {"probability": 0.0, "threshold": 0.5}, "ovoid_nests": {"probability": 0.999964, "threshold": 0.5}, "blue_gray_globules": {"probability": 0.997335, "threshold": 0.5}, "maple_leaf": {"probability": 0.0, "threshold": 0.5}, "spoke_wheel": {"probability": 0.0, "threshold": 0.5}, "arborizing_telangiectasia": {"probability": 0.999954, "threshold": 0.5}}}',1,'{"pigment_network": {"probability": 0.008181, "present": false}, "ulceration": {"probability": 0.0, "present": false}, "ovoid_nests": {"probability": 0.999964, "present": true}, "blue_gray_globules": {"probability": 0.997335, "present": true}, "maple_leaf": {"probability": 0.0, "present": false}, "spoke_wheel": {"probability": 0.0, "present": false}, "arborizing_telangiectasia": {"probability": 0.999954, "present": true}}','{"bcc": 0.999928, "melanoma": 1e-06, "scc": 1e-06, "scc_in_situ": 1e-06, "other_malignant": 1e-06, "malignant": 0.999932}','urgent','urgent','Urgent: BCC is suspected (risk >99%, threshold 10%) at a high-risk site (nose). Dermoscopy shows blue-gray ovoid nests, blue-gray globules and arborizing telangiectasia, with no pigment network: the BCC rule is met.');
CREATE TABLE audit (
	id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	actor TEXT NOT NULL, 
	action TEXT NOT NULL, 
	case_id TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "audit" VALUES(1,'2027-01-04 16:01:28.447233','local:engineer','added ada as admin',NULL);
INSERT INTO "audit" VALUES(2,'2027-01-04 16:01:28.460827','local:engineer','added portal as intake',NULL);
INSERT INTO "audit" VALUES(3,'2027-01-04 16:01:28.467553','local:engineer','made a token for portal',NULL);
INSERT INTO "audit" VALUES(4,'2027-01-04 16:01:29.395636','the first worker','made model edfbb0546156 active',NULL);
INSERT INTO "audit" VALUES(5,'2027-01-04 16:01:29.956300','ada','reviewed: clinic','discharged');
INSERT INTO "audit" VALUES(6,'2027-01-04 16:01:29.959445','ada','corrected: discharge','discharged');
INSERT INTO "audit" VALUES(7,'2027-01-04 16:01:29.961999','ada','reviewed: biopsy','biopsied');
INSERT INTO "audit" VALUES(8,'2027-01-04 16:01:29.964847','ada','added histology','biopsied');
INSERT INTO "audit" VALUES(9,'2027-01-04 16:01:29.969772','ada','reviewed: discharge','missed');
INSERT INTO "audit" VALUES(10,'2027-01-04 16:01:29.971147','ada','added histology','missed');
INSERT INTO "audit" VALUES(11,'2027-01-04 16:01:29.974290','ada','reviewed: retake','retake');
INSERT INTO "audit" VALUES(12,'2027-01-04 16:01:29.978759','ada','second opinion asked','opinion');
INSERT INTO "audit" VALUES(13,'2027-01-04 16:01:29.980535','local:engineer','closed','withdrawn');
INSERT INTO "audit" VALUES(14,'2027-01-04 16:01:30.012143','local:engineer','made model 5c7bc4f3cc24 active',NULL);
CREATE TABLE cases (
	case_id TEXT NOT NULL, 
	arrival INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	referred_at DATETIME NOT NULL, 
	patient_id TEXT, 
	age INTEGER, 
	sex TEXT, 
	site TEXT, 
	note TEXT, 
	referrer_urgent BOOLEAN NOT NULL, 
	problems JSON NOT NULL, 
	status TEXT NOT NULL, 
	assessed_revision INTEGER, 
	model_version TEXT, 
	checked_by TEXT, 
	priority TEXT NOT NULL, 
	priority_order INTEGER NOT NULL, 
	held BOOLEAN NOT NULL, 
	due_at DATETIME NOT NULL, 
	reason TEXT NOT NULL, 
	explanation TEXT NOT NULL, 
	image_notes JSON NOT NULL, 
	danger DOUBLE, 
	closed_at DATETIME, 
	sender TEXT, 
	claimed_by TEXT, 
	claimed_until DATETIME, 
	opinion_for TEXT, 
	retake_due_at DATETIME, 
	second_look TEXT, 
	review_id BIGINT, 
	histology TEXT, 
	suspicion TEXT, 
	PRIMARY KEY (arrival), 
	UNIQUE (case_id)
);
INSERT INTO "cases" VALUES('urgent',1,1,'2026-12-01 09:00:00.000000','P1',59,'female','calf','Growing, says Müller',0,'{}','assessed',1,'edfbb0546156','edfbb0546156','urgent',0,0,'2026-12-03 09:00:00.000000','melanoma cannot be ruled out (risk 22%, threshold 10%)','Urgent: melanoma cannot be ruled out (risk 22%, threshold 10%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.','[{"name": "irregular-1.jpg", "modality": "dermoscopic", "problem": null, "advice": null}]',0.22547345,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "cases" VALUES('nose',2,1,'2026-12-01 10:00:00.000000','P2',74,'male','nose',NULL,0,'{}','assessed',1,'5c7bc4f3cc24','5c7bc4f3cc24','urgent',0,0,'2026-12-03 10:00:00.000000','BCC is suspected (risk >99%, threshold 10%) at a high-risk site (nose)','Urgent: BCC is suspected (risk >99%, threshold 10%) at a high-risk site (nose). Dermoscopy shows blue-gray ovoid nests, blue-gray globules and arborizing telangiectasia, with no pigment network: the BCC rule is met.','[{"name": "bcc-2.jpg", "modality": "dermoscopic", "problem": null, "advice": null}, {"name": "bcc-3.jpg", "modality": "clinical", "problem": null, "advice": null}]',2.00242650000000022014e-01,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "cases" VALUES('routine',3,1,'2026-12-02 09:00:00.000000','P3',34,'female','back',NULL,0,'{}','assessed',1,'edfbb0546156','edfbb0546156','routine',3,0,'2026-12-30 09:00:00.000000','no risk reaches its threshold (any cancer 5.9%)','Routine: no risk reaches its threshold (any cancer 5.9%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.','[{"name": "mole-4.jpg", "modality": "dermoscopic", "problem": null, "advice": null}]',5.31297000000000088637e-02,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "cases" VALUES('child',4,1,'2026-12-02 10:00:00.000000','P4',9,'male','arm',NULL,0,'{}','assessed',1,'edfbb0546156','edfbb0546156','soon',2,0,'2026-12-09 10:00:00.000000','skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma; the model has seen few children (age 9)','Soon: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma; the model has seen few children (age 9). Dermoscopy shows none of the seven patterns: the BCC rule is not met. Image 1 came with no modality and was read as dermoscopy.','[{"name": "mole-5.jpg", "modality": "dermoscopic", "problem": null, "advice": null}]',9.34414000000000077861e-02,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "cases" VALUES('marked',5,1,'2026-12-02 11:00:00.000000','P5',45,'female','shoulder',NULL,1,'{}','assessed',1,'edfbb0546156','edfbb0546156','urgent',0,0,'2026-12-04 11:00:00.000000','the referrer marked it urgent','Urgent: the referrer marked it urgent. Also: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.','[{"name": "mole-6.jpg", "modality": "dermoscopic", "problem": null, "advice": null}]',0.09849015,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "cases" VALUES('damaged',6,1,'2026-12-03 09:00:00.000000','P6',NULL,NULL,'thigh',NULL,0,'{"age": "The age ''elderly'' was not understood."}','failed',1,'edfbb0546156','edfbb0546156','unassessed',1,0,'2026-12-06 09:00:00.000000','no image could be assessed','Unassessed: no image could be assessed. Image 1 (cut-short.jpg) was left out: the file is damaged or incomplete. Send it again, as the camera''s own JPEG. The age ''elderly'' was not understood.','[{"name": "cut-short.jpg", "modality": "dermoscopic", "problem": "the file is damaged or incomplete", "advice": "Send it again, as the camera''s own JPEG."}]',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "cases" VALUES('no-image',7,1,'2026-12-03 10:00:00.000000','P7',80,'male','scalp',NULL,0,'{}','failed',1,'edfbb0546156','edfbb0546156','unassessed',1,0,'2026-12-06 10:00:00.000000','no image could be assessed','Unassessed: no image could be assessed. The referral has no image.','[]',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "cases" VALUES('discharged',8,1,'2026-12-03 11:00:00.000000','P3',34,'female','arm',NULL,0,'{}','assessed',1,'edfbb0546156','edfbb0546156','soon',2,0,'2026-12-10 11:00:00.000000','skin cancer cannot be ruled out (risk 10%, threshold 7.3%), chiefly melanoma','Soon: skin cancer cannot be ruled out (risk 10%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.','[{"name": "mole-7.jpg", "modality": "dermoscopic", "problem": null, "advice": null}]',9.09434000000000075658e-02,'2027-01-04 16:01:29.954445',NULL,NULL,NULL,NULL,NULL,NULL,2,NULL,NULL);
INSERT INTO "cases" VALUES('biopsied',9,1,'2026-12-04 09:00:00.000000','P8',66,'male','back',NULL,0,'{}','assessed',1,'edfbb0546156','edfbb0546156','urgent',0,0,'2026-12-06 09:00:00.000000','melanoma cannot be ruled out (risk 22%, threshold 10%)','Urgent: melanoma cannot be ruled out (risk 22%, threshold 10%). Dermoscopy shows none of the seven patterns: the BCC rule is not met.','[{"name": "irregular-8.jpg", "modality": "dermoscopic", "problem": null, "advice": null}]',0.22309815,'2027-01-04 16:01:29.961530',NULL,NULL,NULL,NULL,NULL,NULL,3,'melanoma',NULL);
INSERT INTO "cases" VALUES('missed',10,1,'2026-12-04 10:00:00.000000','P9',51,'female','back',NULL,0,'{}','assessed',1,'edfbb0546156','edfbb0546156','soon',2,0,'2026-12-11 10:00:00.000000','skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma','Soon: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.','[{"name": "mole-9.jpg", "modality": "dermoscopic", "problem": null, "advice": null}]',0.09449355,'2027-01-04 16:01:29.969319',NULL,NULL,NULL,NULL,NULL,'It was discharged, and histology found melanoma.',4,'melanoma',NULL);
INSERT INTO "cases" VALUES('retake',11,1,'2026-12-04 11:00:00.000000','P10',48,'male','chest',NULL,0,'{}','assessed',1,'edfbb0546156','edfbb0546156','soon',2,0,'2026-12-11 11:00:00.000000','a reader suspects BCC','Soon: a reader suspects BCC. The referral alone would be soon: skin cancer cannot be ruled out (risk 7.6%, threshold 7.3%), chiefly melanoma. Dermoscopy shows a pigment network and no BCC pattern: the BCC rule is not met.','[{"name": "mole-10.jpg", "modality": "dermoscopic", "problem": null, "advice": null}]',0.2,NULL,NULL,NULL,NULL,NULL,'2027-01-11 16:01:29.973305',NULL,5,NULL,'bcc');
INSERT INTO "cases" VALUES('opinion',12,1,'2026-12-05 09:00:00.000000','P11',40,'female','back',NULL,0,'{}','assessed',1,'edfbb0546156','edfbb0546156','urgent',0,0,'2026-12-07 09:00:00.000000','a reader suspects melanoma','Urgent: a reader suspects melanoma. The referral alone would be soon: skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.','[{"name": "mole-11.jpg", "modality": "dermoscopic", "problem": null, "advice": null}]',1.0,NULL,NULL,NULL,NULL,'ada',NULL,NULL,NULL,NULL,'melanoma');
INSERT INTO "cases" VALUES('withdrawn',13,1,'2026-12-05 10:00:00.000000','P12',29,'male','leg',NULL,0,'{}','assessed',1,'edfbb0546156','edfbb0546156','soon',2,0,'2026-12-12 10:00:00.000000','skin cancer cannot be ruled out (risk 8.3%, threshold 7.3%), chiefly melanoma','Soon: skin cancer cannot be ruled out (risk 8.3%, threshold 7.3%), chiefly melanoma. Dermoscopy shows none of the seven patterns: the BCC rule is not met.','[{"name": "mole-12.jpg", "modality": "dermoscopic", "problem": null, "advice": null}]',0.0724774,'2027-01-04 16:01:29.980011',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "cases" VALUES('revised',14,2,'2026-12-05 11:00:00.000000','P13',62,'female','arm','A second picture',0,'{}','waiting',1,'edfbb0546156',NULL,'urgent',0,0,'2026-12-07 11:00:00.000000','melanoma cannot be ruled out (risk 15%, threshold 10%)','Urgent: melanoma cannot be ruled out (risk 15%, threshold 10%). The referral has changed, and has not yet been assessed again. Dermoscopy shows none of the seven patterns: the BCC rule is not met.','[{"name": "irregular-13.jpg", "modality": "dermoscopic", "problem": null, "advice": null}, {"name": "mole-16.jpg", "modality": "dermoscopic", "problem": null, "advice": null}]',0.1603166,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "cases" VALUES('leased',15,1,'2026-12-06 09:00:00.000000','P14',70,'male','chest',NULL,1,'{}','waiting',NULL,NULL,NULL,'urgent',0,0,'2026-12-08 09:00:00.000000','the referrer marked it urgent; it has not been assessed','Urgent: the referrer marked it urgent; it has not been assessed.','[{"name": "bcc-14.jpg", "modality": "dermoscopic", "problem": null, "advice": null}]',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "cases" VALUES('waiting',16,1,'2026-12-06 10:00:00.000000','P15',55,'female','back',NULL,0,'{}','waiting',NULL,NULL,NULL,'unassessed',1,0,'2026-12-09 10:00:00.000000','it has not been assessed','Unassessed: it has not been assessed.','[{"name": "irregular-15.jpg", "modality": "dermoscopic", "problem": null, "advice": null}]',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE events (
	case_id TEXT NOT NULL, 
	id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	event TEXT NOT NULL, 
	detail JSON NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(case_id) REFERENCES cases (case_id) ON DELETE CASCADE
);
INSERT INTO "events" VALUES('urgent',1,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 1, "patient_id": "P1", "age": 59, "sex": "female", "site": "calf", "note": "Growing, says M\u00fcller", "referrer_urgent": false}');
INSERT INTO "events" VALUES('nose',2,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 2, "patient_id": "P2", "age": 74, "sex": "male", "site": "nose", "referrer_urgent": false}');
INSERT INTO "events" VALUES('routine',3,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 1, "patient_id": "P3", "age": 34, "sex": "female", "site": "back", "referrer_urgent": false}');
INSERT INTO "events" VALUES('child',4,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 1, "patient_id": "P4", "age": 9, "sex": "male", "site": "arm", "referrer_urgent": false}');
INSERT INTO "events" VALUES('marked',5,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 1, "patient_id": "P5", "age": 45, "sex": "female", "site": "shoulder", "referrer_urgent": true}');
INSERT INTO "events" VALUES('damaged',6,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 1, "patient_id": "P6", "site": "thigh", "referrer_urgent": false}');
INSERT INTO "events" VALUES('no-image',7,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 0, "patient_id": "P7", "age": 80, "sex": "male", "site": "scalp", "referrer_urgent": false}');
INSERT INTO "events" VALUES('discharged',8,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 1, "patient_id": "P3", "age": 34, "sex": "female", "site": "arm", "referrer_urgent": false}');
INSERT INTO "events" VALUES('biopsied',9,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 1, "patient_id": "P8", "age": 66, "sex": "male", "site": "back", "referrer_urgent": false}');
INSERT INTO "events" VALUES('missed',10,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 1, "patient_id": "P9", "age": 51, "sex": "female", "site": "back", "referrer_urgent": false}');
INSERT INTO "events" VALUES('retake',11,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 1, "patient_id": "P10", "age": 48, "sex": "male", "site": "chest", "referrer_urgent": false}');
INSERT INTO "events" VALUES('opinion',12,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 1, "patient_id": "P11", "age": 40, "sex": "female", "site": "back", "referrer_urgent": false}');
INSERT INTO "events" VALUES('withdrawn',13,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 1, "patient_id": "P12", "age": 29, "sex": "male", "site": "leg", "referrer_urgent": false}');
INSERT INTO "events" VALUES('revised',14,'2027-01-04 16:01:28.618662','referred','{"revision": 1, "images": 1, "patient_id": "P13", "age": 62, "sex": "female", "site": "arm", "referrer_urgent": false}');
INSERT INTO "events" VALUES('biopsied',15,'2027-01-04 16:01:29.963513','histology','{"diagnosis": "melanoma", "note": "Breslow 0.8 mm", "by": "ada"}');
INSERT INTO "events" VALUES('missed',16,'2027-01-04 16:01:29.970652','histology','{"diagnosis": "melanoma", "note": "", "by": "ada"}');
INSERT INTO "events" VALUES('opinion',17,'2027-01-04 16:01:29.978687','second opinion asked','{"note": "Is this regression?", "diagnosis": "melanoma", "by": "ada"}');
INSERT INTO "events" VALUES('withdrawn',18,'2027-01-04 16:01:29.980011','closed','{"reason": "seen in clinic", "by": "local:engineer"}');
INSERT INTO "events" VALUES('leased',19,'2027-01-04 16:01:30.122749','referred','{"revision": 1, "images": 1, "patient_id": "P14", "age": 70, "sex": "male", "site": "chest", "referrer_urgent": true}');
INSERT INTO "events" VALUES('waiting',20,'2027-01-04 16:01:30.122749','referred','{"revision": 1, "images": 1, "patient_id": "P15", "age": 55, "sex": "female", "site": "back", "referrer_urgent": false}');
INSERT INTO "events" VALUES('revised',21,'2027-01-04 16:01:30.122749','revised','{"revision": 2, "images": 2, "patient_id": "P13", "age": 62, "sex": "female", "site": "arm", "note": "A second picture", "referrer_urgent": false}');
CREATE TABLE facts (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "facts" VALUES('store-id','2aefd2847fba49d3bd049cb7b302d69d');
INSERT INTO "facts" VALUES('feed position','00000000000000000023');
CREATE TABLE feed (
	case_id TEXT NOT NULL, 
	id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	event TEXT NOT NULL, 
	detail JSON NOT NULL, 
	position BIGINT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(case_id) REFERENCES cases (case_id) ON DELETE CASCADE
);
INSERT INTO "feed" VALUES('marked',1,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "assessed", "priority": "urgent", "reason": "the referrer marked it urgent", "model_version": "edfbb0546156"}',1);
INSERT INTO "feed" VALUES('urgent',2,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "assessed", "priority": "urgent", "reason": "melanoma cannot be ruled out (risk 22%, threshold 10%)", "model_version": "edfbb0546156"}',2);
INSERT INTO "feed" VALUES('nose',3,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "assessed", "priority": "urgent", "reason": "BCC is suspected (risk >99%, threshold 45%) at a high-risk site (nose)", "model_version": "edfbb0546156"}',3);
INSERT INTO "feed" VALUES('routine',4,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "assessed", "priority": "routine", "reason": "no risk reaches its threshold (any cancer 5.9%)", "model_version": "edfbb0546156"}',4);
INSERT INTO "feed" VALUES('child',5,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "assessed", "priority": "soon", "reason": "skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma; the model has seen few children (age 9)", "model_version": "edfbb0546156"}',5);
INSERT INTO "feed" VALUES('damaged',6,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "failed", "priority": "unassessed", "reason": "no image could be assessed", "model_version": "edfbb0546156"}',6);
INSERT INTO "feed" VALUES('no-image',7,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "failed", "priority": "unassessed", "reason": "no image could be assessed", "model_version": "edfbb0546156"}',7);
INSERT INTO "feed" VALUES('discharged',8,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "assessed", "priority": "soon", "reason": "skin cancer cannot be ruled out (risk 10%, threshold 7.3%), chiefly melanoma", "model_version": "edfbb0546156"}',8);
INSERT INTO "feed" VALUES('biopsied',9,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "assessed", "priority": "urgent", "reason": "melanoma cannot be ruled out (risk 22%, threshold 10%)", "model_version": "edfbb0546156"}',9);
INSERT INTO "feed" VALUES('missed',10,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "assessed", "priority": "soon", "reason": "skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma", "model_version": "edfbb0546156"}',10);
INSERT INTO "feed" VALUES('retake',11,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "assessed", "priority": "soon", "reason": "skin cancer cannot be ruled out (risk 7.6%, threshold 7.3%), chiefly melanoma", "model_version": "edfbb0546156"}',11);
INSERT INTO "feed" VALUES('opinion',12,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "assessed", "priority": "soon", "reason": "skin cancer cannot be ruled out (risk 11%, threshold 7.3%), chiefly melanoma", "model_version": "edfbb0546156"}',12);
INSERT INTO "feed" VALUES('withdrawn',13,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "assessed", "priority": "soon", "reason": "skin cancer cannot be ruled out (risk 8.3%, threshold 7.3%), chiefly melanoma", "model_version": "edfbb0546156"}',13);
INSERT INTO "feed" VALUES('revised',14,'2027-01-04 16:01:29.902512','assessed','{"revision": 1, "status": "assessed", "priority": "urgent", "reason": "melanoma cannot be ruled out (risk 15%, threshold 10%)", "model_version": "edfbb0546156"}',14);
INSERT INTO "feed" VALUES('discharged',15,'2027-01-04 16:01:29.954445','reviewed','{"diagnosis": "nevus", "action": "clinic", "reply": "", "by": "ada"}',15);
INSERT INTO "feed" VALUES('discharged',16,'2027-01-04 16:01:29.958683','corrected','{"diagnosis": "nevus", "action": "discharge", "reply": "Benign.", "by": "ada"}',16);
INSERT INTO "feed" VALUES('biopsied',17,'2027-01-04 16:01:29.961530','reviewed','{"diagnosis": "melanoma", "action": "biopsy", "reply": "", "by": "ada"}',17);
INSERT INTO "feed" VALUES('biopsied',18,'2027-01-04 16:01:29.963513','histology','{"diagnosis": "melanoma", "note": "Breslow 0.8 mm", "by": "ada"}',18);
INSERT INTO "feed" VALUES('missed',19,'2027-01-04 16:01:29.969319','reviewed','{"diagnosis": "nevus", "action": "discharge", "reply": "", "by": "ada"}',19);
INSERT INTO "feed" VALUES('missed',20,'2027-01-04 16:01:29.970652','histology','{"diagnosis": "melanoma", "note": "", "by": "ada"}',20);
INSERT INTO "feed" VALUES('retake',21,'2027-01-04 16:01:29.973305','reviewed','{"diagnosis": "bcc", "action": "retake", "reply": "Closer, please.", "by": "ada"}',21);
INSERT INTO "feed" VALUES('withdrawn',22,'2027-01-04 16:01:29.980011','closed','{"reason": "seen in clinic", "by": "local:engineer"}',22);
INSERT INTO "feed" VALUES('nose',23,'2027-01-04 16:01:30.103349','assessed','{"revision": 1, "status": "assessed", "priority": "urgent", "reason": "BCC is suspected (risk >99%, threshold 10%) at a high-risk site (nose)", "model_version": "5c7bc4f3cc24"}',23);
CREATE TABLE images (
	case_id TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	modality TEXT, 
	digest TEXT, 
	problem TEXT, 
	mask TEXT, 
	PRIMARY KEY (case_id, position), 
	FOREIGN KEY(case_id) REFERENCES cases (case_id) ON DELETE CASCADE
);
INSERT INTO "images" VALUES('urgent',0,'irregular-1.jpg','dermoscopic','a0f36093936a34b321162959399a48dd1bebe57af96272a3c962582447e4fa80',NULL,NULL);
INSERT INTO "images" VALUES('nose',0,'bcc-2.jpg','dermoscopic','c8a2a86c386ac9f9571c91cf54b2728588b7c93f16af41b8a386677a830deb96',NULL,NULL);
INSERT INTO "images" VALUES('nose',1,'bcc-3.jpg','clinical','217e3d3c56518dc6574a4ef4e59d7ac634ef2f0edde5baf346f5e8b1b8ff9194',NULL,NULL);
INSERT INTO "images" VALUES('routine',0,'mole-4.jpg','dermoscopic','c91fd1f040e10ab05a5148efde96490a4918ef6094e6806f1722a2936fae354d',NULL,'f425e98f628c1207df177da8e856515f05f987d64e0288604a69019575572288');
INSERT INTO "images" VALUES('child',0,'mole-5.jpg',NULL,'794dca7c20bd81cd39cfaa3ed748463824a6103124d4aed5bb93334c5e64f13c',NULL,NULL);
INSERT INTO "images" VALUES('marked',0,'mole-6.jpg','dermoscopic','c00522919a56504fa04cff6a92bfc9e80e6a3e071253d7d6d844ea4fd8d1e77a',NULL,NULL);
INSERT INTO "images" VALUES('damaged',0,'cut-short.jpg','dermoscopic','da3db88b157777925f243b512613909552f90ad49b831b7d48d9961f74cebfb9',NULL,NULL);
INSERT INTO "images" VALUES('discharged',0,'mole-7.jpg','dermoscopic','c01c2d71693427cfab508c219346ac753aebd3c13a390fbd7be83d47e7af2fa3',NULL,NULL);
INSERT INTO "images" VALUES('biopsied',0,'irregular-8.jpg','dermoscopic','7a677a2a74bdaa6c94ae8645161b7891a050e4db6ed89246b5f6e386fe07abd2',NULL,NULL);
INSERT INTO "images" VALUES('missed',0,'mole-9.jpg','dermoscopic','cc7922cc9fe2ca60bdc284d016698a23beb4e4f00637320d68a03ca15c9ee005',NULL,NULL);
INSERT INTO "images" VALUES('retake',0,'mole-10.jpg','dermoscopic','29010593ecf744f2bb28f83e165e429ae01e75b5ad7658d4393626c08abdc774',NULL,NULL);
INSERT INTO "images" VALUES('opinion',0,'mole-11.jpg','dermoscopic','2ea9ed00369fd1a7dc6897d0070e82675294d1a6d4199c242a6c2266f63cf2c2',NULL,NULL);
INSERT INTO "images" VALUES('withdrawn',0,'mole-12.jpg','dermoscopic','1ec9fafa17e1ed2cb2715a447c6ae7cde152f0cf6b5f1a7f61e645f8f2b2d5f2',NULL,NULL);
INSERT INTO "images" VALUES('revised',0,'irregular-13.jpg','dermoscopic','372c7155a16a5c453cdb087f77a9340dd75876a096c976fda41bf7e4349c77ea',NULL,NULL);
INSERT INTO "images" VALUES('revised',1,'mole-16.jpg','dermoscopic','085f27d290a4850019654af2644cd4914ea8300ff1fb8aabe13b650c916a7eb7',NULL,NULL);
INSERT INTO "images" VALUES('leased',0,'bcc-14.jpg','dermoscopic','82207685e5a091868508ea775676f1106fe69df3c16392fd4121fc41ac40c76f',NULL,NULL);
INSERT INTO "images" VALUES('waiting',0,'irregular-15.jpg','dermoscopic','2ac28d115dddb014447255d40a948c4f03e8f39f96f76e5bff71432f309d9136',NULL,NULL);
CREATE TABLE jobs (
	case_id TEXT NOT NULL, 
	shadow TEXT NOT NULL, 
	lane INTEGER NOT NULL, 
	queued_at DATETIME NOT NULL, 
	available_at DATETIME NOT NULL, 
	attempts INTEGER NOT NULL, 
	delays INTEGER NOT NULL, 
	lease_token TEXT, 
	PRIMARY KEY (case_id, shadow), 
	FOREIGN KEY(case_id) REFERENCES cases (case_id) ON DELETE CASCADE
);
INSERT INTO "jobs" VALUES('revised','',1,'2027-01-04 16:01:30.122749','2027-01-04 16:01:30.122749',0,0,NULL);
INSERT INTO "jobs" VALUES('leased','',0,'2027-01-04 16:01:30.122749','2027-01-04 16:01:30.132730',1,0,'0da9a22e2c5e492081df633a008f346e');
INSERT INTO "jobs" VALUES('waiting','',1,'2027-01-04 16:01:30.122749','2027-01-04 16:01:30.122749',0,0,NULL);
CREATE TABLE login_attempts (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE loose_images (
	digest TEXT NOT NULL, 
	PRIMARY KEY (digest)
);
CREATE TABLE models (
	version TEXT NOT NULL, 
	role TEXT NOT NULL, 
	since DATETIME NOT NULL, 
	palette JSON NOT NULL, 
	replaced TEXT, 
	PRIMARY KEY (version)
);
INSERT INTO "models" VALUES('edfbb0546156','retired','2027-01-04 16:01:30.011381','{"space": "cam16", "colours": [{"centre": [23.851, 5.458, -3.346], "srgb": "#2c232b"}, {"centre": [24.186, 14.42, 3.698], "srgb": "#3e1a1d"}, {"centre": [30.135, 10.694, -1.143], "srgb": "#442b35"}, {"centre": [34.246, 3.488, -13.596], "srgb": "#393a57"}, {"centre": [38.896, 23.306, 11.04], "srgb": "#7a2721"}, {"centre": [40.343, 13.146, 3.383], "srgb": "#673e40"}, {"centre": [45.991, 13.191, 9.823], "srgb": "#7d4837"}, {"centre": [50.079, 3.905, -5.897], "srgb": "#665f6c"}, {"centre": [50.745, 19.723, 7.14], "srgb": "#954a49"}, {"centre": [51.205, 19.218, -9.256], "srgb": "#864e7f"}, {"centre": [53.59, 11.926, 1.598], "srgb": "#875e64"}, {"centre": [55.05, 10.3, 11.748], "srgb": "#946143"}, {"centre": [60.244, 19.639, 7.65], "srgb": "#b3615d"}, {"centre": [61.96, 9.597, 3.581], "srgb": "#9c7674"}, {"centre": [64.709, 13.454, -3.824], "srgb": "#a57a92"}, {"centre": [68.375, 16.649, 5.228], "srgb": "#c47c7d"}, {"centre": [73.577, 3.488, -16.755], "srgb": "#9c9ecf"}, {"centre": [74.315, 13.877, 12.671], "srgb": "#dc8f6d"}, {"centre": [75.174, 8.89, 1.438], "srgb": "#c19da0"}, {"centre": [87.135, 6.66, -2.197], "srgb": "#dfc7d2"}], "merge_threshold": 8.013}',NULL);
INSERT INTO "models" VALUES('5c7bc4f3cc24','active','2027-01-04 16:01:30.011381','{"space": "cam16", "colours": [{"centre": [19.24, 6.167, 1.14], "srgb": "#26181a"}, {"centre": [26.261, 7.478, 4.437], "srgb": "#3b2521"}, {"centre": [35.782, 9.561, 8.897], "srgb": "#5a3626"}, {"centre": [40.544, 2.122, -5.053], "srgb": "#4d4952"}, {"centre": [44.864, 6.204, 4.062], "srgb": "#664f49"}, {"centre": [46.468, 9.655, 10.074], "srgb": "#784e38"}, {"centre": [49.468, 6.766, -5.988], "srgb": "#695b6c"}, {"centre": [51.55, 1.517, -9.998], "srgb": "#636479"}, {"centre": [52.768, 14.557, -2.097], "srgb": "#86596d"}, {"centre": [56.098, 6.065, -3.85], "srgb": "#7b6c78"}, {"centre": [56.446, 9.497, 9.721], "srgb": "#94664f"}, {"centre": [59.958, 22.089, 5.074], "srgb": "#b55c66"}, {"centre": [62.109, -1.624, -10.133], "srgb": "#798195"}, {"centre": [64.141, 7.586, -3.12], "srgb": "#96808d"}, {"centre": [66.421, 9.908, 8.668], "srgb": "#b2806c"}, {"centre": [68.706, 18.382, 4.309], "srgb": "#c87b81"}, {"centre": [71.767, 9.366, -0.811], "srgb": "#b4939d"}, {"centre": [73.012, 9.245, 7.333], "srgb": "#c49483"}, {"centre": [75.797, 15.887, 3.712], "srgb": "#d99399"}, {"centre": [81.483, 10.688, 3.36], "srgb": "#dfadad"}], "merge_threshold": 6.358}','edfbb0546156');
CREATE TABLE passes (
	id INTEGER NOT NULL, 
	selection JSON NOT NULL, 
	reached BIGINT NOT NULL, 
	last BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "passes" VALUES(1,'{"open_only": true, "since": null, "before": null, "case_ids": []}',0,16);
INSERT INTO "passes" VALUES(2,'{"open_only": false, "since": null, "before": null, "case_ids": []}',0,16);
CREATE TABLE reviews (
	case_id TEXT NOT NULL, 
	id INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	reader TEXT NOT NULL, 
	action TEXT NOT NULL, 
	reply TEXT NOT NULL, 
	patterns JSON NOT NULL, 
	priority TEXT NOT NULL, 
	days_waited DOUBLE NOT NULL, 
	on_time BOOLEAN NOT NULL, 
	diagnosis TEXT, 
	corrects BIGINT, 
	model_version TEXT, 
	bcc_rule BOOLEAN, 
	PRIMARY KEY (id), 
	FOREIGN KEY(case_id) REFERENCES cases (case_id) ON DELETE CASCADE
);
INSERT INTO "reviews" VALUES('discharged',1,1,'2027-01-04 16:01:29.954445','ada','clinic','','{}','soon',3.2209374472743057538e+01,0,'nevus',NULL,'edfbb0546156',0);
INSERT INTO "reviews" VALUES('discharged',2,1,'2027-01-04 16:01:29.958683','ada','discharge','Benign.','{"ulceration": false}','soon',3.2209374472743057538e+01,0,'nevus',1,'edfbb0546156',0);
INSERT INTO "reviews" VALUES('biopsied',3,1,'2027-01-04 16:01:29.961530','ada','biopsy','','{}','urgent',3.12927078880787021839e+01,0,'melanoma',NULL,'edfbb0546156',0);
INSERT INTO "reviews" VALUES('missed',4,1,'2027-01-04 16:01:29.969319','ada','discharge','','{}','soon',31.2510413115625,0,'nevus',NULL,'edfbb0546156',0);
INSERT INTO "reviews" VALUES('retake',5,1,'2027-01-04 16:01:29.973305','ada','retake','Closer, please.','{}','soon',3.12093746910300922085e+01,0,'bcc',NULL,'edfbb0546156',0);
CREATE TABLE skips (
	case_id TEXT NOT NULL, 
	reader TEXT NOT NULL, 
	until DATETIME NOT NULL, 
	PRIMARY KEY (case_id, reader), 
	FOREIGN KEY(case_id) REFERENCES cases (case_id) ON DELETE CASCADE
);
CREATE TABLE submissions (
	case_id TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	PRIMARY KEY (case_id, fingerprint), 
	FOREIGN KEY(case_id) REFERENCES cases (case_id) ON DELETE CASCADE
);
INSERT INTO "submissions" VALUES('opinion','57e3125596e3120fb72018db6de8bff394152cc0ad27576e7c1f299a7f71d15d');
INSERT INTO "submissions" VALUES('nose','ee1f76eac085afa2f7afdbe13d4aa05481a747f7fa4fad56a997afebebc81414');
INSERT INTO "submissions" VALUES('child','ad0ce7e3eb4865214c3f4ef9ebb2f20c78d46bfeed189a568ff65a2ea6f8c679');
INSERT INTO "submissions" VALUES('urgent','bfb4c1705a622c8b78118754fc74ef10ae7d33c29c1ec0e3640f63f265d57108');
INSERT INTO "submissions" VALUES('marked','d4d5d2112897a87f84ae09b1480d3d7e485266ba0a48d1e9eeb2d1ec02220b74');
INSERT INTO "submissions" VALUES('withdrawn','ff5c95d68d01f3e9f4de6e49f0106557f146c70e42c70750ba363077ea247d91');
INSERT INTO "submissions" VALUES('routine','5982225a2a0067027bc0d909e5d713ad47f36a7a44402de0a4716c0666192288');
INSERT INTO "submissions" VALUES('no-image','841812343c8f9be5302325497a1e2207e862b9ccdf1a8644e21f73ec34bc5af0');
INSERT INTO "submissions" VALUES('biopsied','63c3e42d9aaec87fd740684804d4e003ea590c5d9198787338b2d6684a3dd828');
INSERT INTO "submissions" VALUES('revised','8052a78dbccf0d3553b470f59f7d1c980ee77b64d3b44a910d209ec3a0628bff');
INSERT INTO "submissions" VALUES('missed','3d68aeb50045337fbcdc34b7c5130e23f5e7ac41958ada1f6a8ab6097ff75dd0');
INSERT INTO "submissions" VALUES('retake','5da15c3d51bb6a48652b1207c12768a13005d9bddbf9e8c108038aaa27fab0de');
INSERT INTO "submissions" VALUES('discharged','cc40d6990ea372b37361683796752ca87caeca2926bfb0223a1d4be527ac6b89');
INSERT INTO "submissions" VALUES('damaged','5742ad46726931587f09b7b4acc3172ff9fbaebc36b0516879deaeb1e38c03c4');
INSERT INTO "submissions" VALUES('waiting','4b27ff07a1c45ea0278e610571cd92826a437341ca844f6c134a9843279d4d28');
INSERT INTO "submissions" VALUES('revised','1f8cf288008c28cc83ae524a9fd2530aa7505459074791937707fa6f67ff4928');
INSERT INTO "submissions" VALUES('leased','0af72dbe92f590eebda3b2ac61db97e110772d15bf0f7d17bbc1e79dadf8fb59');
CREATE TABLE tokens (
	account TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	expires_at DATETIME, 
	PRIMARY KEY (digest), 
	FOREIGN KEY(account) REFERENCES accounts (name)
);
INSERT INTO "tokens" VALUES('portal','644d1145370e69dfb03c895b8fc63749436ab608801ae19e2a39d9f64eef8b81','2027-01-04 16:01:28.466872',NULL);
INSERT INTO "tokens" VALUES('ada','ecec43ef498d1fe10ad37d5cfa2f2faa31123115bd6ef21ceddb45a2a02a59cf','2027-01-04 16:01:29.946290',NULL);
CREATE TABLE workers (
	name TEXT NOT NULL, 
	seen_at DATETIME NOT NULL, 
	cannot_run JSON NOT NULL, 
	PRIMARY KEY (name)
);
CREATE UNIQUE INDEX one_active_model ON models (role) WHERE role = 'active';
CREATE INDEX open_cases ON cases (arrival) WHERE closed_at IS NULL;
CREATE INDEX closed_cases ON cases (closed_at) WHERE closed_at IS NOT NULL;
CREATE INDEX second_looks ON cases (arrival) WHERE second_look IS NOT NULL;
CREATE INDEX cases_with_histology ON cases (histology) WHERE histology IS NOT NULL;
CREATE INDEX cases_of_a_patient ON cases (patient_id);
CREATE INDEX ix_images_digest ON images (digest);
CREATE INDEX masks ON images (mask) WHERE mask IS NOT NULL;
CREATE INDEX ix_assessments_assessed_at ON assessments (assessed_at);
CREATE INDEX ix_events_case_id ON events (case_id);
CREATE INDEX ix_feed_case_id ON feed (case_id);
CREATE UNIQUE INDEX feed_in_order ON feed (position) WHERE position IS NOT NULL;
CREATE INDEX feed_to_number ON feed (id) WHERE position IS NULL;
CREATE INDEX jobs_in_order ON jobs (shadow, lane, queued_at);
CREATE INDEX ix_reviews_case_id ON reviews (case_id);
CREATE INDEX ix_reviews_at ON reviews (at);
CREATE INDEX reviews_of_routine ON reviews (id) WHERE priority = 'routine';
CREATE INDEX ix_login_attempts_key ON login_attempts ("key");
CREATE INDEX ix_audit_case_id ON audit (case_id);
CREATE VIEW worklist AS
SELECT
    row_number() OVER (
        ORDER BY
            coalesce(c.retake_due_at > CURRENT_TIMESTAMP, FALSE),
            c.priority = 'urgent' DESC,
            CASE WHEN c.due_at < CURRENT_TIMESTAMP THEN c.due_at END NULLS LAST,
            c.priority_order,
            c.danger DESC NULLS FIRST,
            c.referred_at,
            c.arrival
    ) AS rank,
    c.case_id, c.status, c.priority, c.due_at, a.bcc_rule, a.patterns, a.risk,
    c.image_notes AS images, c.explanation, c.model_version, c.reason, c.problems, c.revision,
    c.referred_at, c.patient_id, c.age, c.sex, c.site, c.note, c.referrer_urgent, c.retake_due_at
FROM cases AS c
LEFT JOIN assessments AS a
    ON a.case_id = c.case_id
    AND a.revision = c.assessed_revision
    AND a.model_version = c.model_version
WHERE c.closed_at IS NULL
ORDER BY rank;
COMMIT;
